package dev.ringmark.relay.receive;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Logs the failures of connections, rate-limited so that a peer cannot fill the log. */
final class FailureLog {
    private static final int LINES_PER_PERIOD = 30;
    private static final long PERIOD_NS = TimeUnit.MINUTES.toNanos(1);

    private final Consumer<String> log;
    private final Set<String> said = new HashSet<>();
    private long startNs = System.nanoTime();
    private long withheld;

    FailureLog(Consumer<String> log) {
        this.log = log;
    }

    synchronized void report(String failure) {
        if (System.nanoTime() - startNs >= PERIOD_NS) {
            if (withheld > 0) {
                log.accept(withheld + " more connections failed");
            }
            startNs = System.nanoTime();
            said.clear();
            withheld = 0;
        }
        if (said.size() < LINES_PER_PERIOD && said.add(failure)) {
            log.accept(failure);
        } else {
            withheld++;
        }
    }
}
