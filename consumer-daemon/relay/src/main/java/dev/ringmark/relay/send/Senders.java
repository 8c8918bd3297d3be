package dev.ringmark.relay.send;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A daemon's senders: one for each spool of its run directory, whoever made that. */
public final class Senders {
    /** For {@code stop}, which reads a trace's summary once the trace has ended. */
    private static final Duration LINGER = Duration.ofMillis(500);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RunDirectory run;
    private final Consumer<String> problems;
    private final Consumer<String> notes;
    private final Map<Path, Sender> senders = new ConcurrentHashMap<>();

    public Senders(RunDirectory run, Consumer<String> problems, Consumer<String> notes) {
        this.notes = notes;
        this.run = run;
        this.problems = problems;
    }

    /** Sends that directory from now on, if it is a spool. */
    public synchronized void serve(Path output) {
        try {
            if (!senders.containsKey(output) && Spool.isSpool(output)) {
                senders.put(output, Sender.start(run, output, LINGER, problems, notes));
            }
        } catch (IOException e) {
            report(output, e);
        }
    }

    /** Starts senders for new spools, and removes the spools that are done. */
    public void update() {
        try {
            Spools.list(run).forEach(this::serve);
            for (Path spool : List.copyOf(senders.keySet())) {
                if (Spools.isDone(run, spool)) {
                    Objects.requireNonNull(senders.remove(spool)).close();
                    Spools.removeIfDone(run, spool);
                }
            }
        } catch (IOException e) {
            report(run.path(), e);
        }
    }

    /** Returns once the relays have what is spooled, or cannot be reached, or that time is over. */
    public void flush(long limitNs) {
        long startNs = System.nanoTime();
        for (BooleanSupplier done : senders.values().stream().map(Sender::flush).toList()) {
            while (!done.getAsBoolean() && System.nanoTime() - startNs < limitNs) {
                BackgroundThreads.pause(POLL_NS);
            }
        }
    }

    private void report(Path place, IOException failure) {
        if (Files.exists(place)) {
            problems.accept("cannot send from " + place + ": " + PrivateFiles.describe(failure));
        }
    }
}
