package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The programs that {@link TailIT} and {@link TopIT} watch. */
final class LivePrograms {
    record Customer(String tier) {}

    record Filled(long n, Customer customer) {}

    static final Marker ORDER = Marker.define("shop:order", "n %d symbol %s");

    private LivePrograms() {}

    /** Waits at "ready" and then until it is recorded, emits 100 of everything, and waits at "done". */
    static final class Shop {
        static final Marker QUERY = Marker.define("db:query", "table %s");
        static final Tracepoint<Filled> FILLED = Tracepoint.define("shop:filled", Filled.class);

        public static void main(String[] args) throws IOException {
            Program.pause("ready");
            awaitRecording();
            for (int n = 0; n < 100; n++) {
                ORDER.mark(n, n % 4 == 0 ? "\033[2J" : "ACME");
                FILLED.emit(new Filled(n, n % 10 == 0 ? null : new Customer("gold")));
                QUERY.span(n % 5 == 0 ? "users" : "orders").close();
            }
            ORDER.mark("no number");
            Program.pause("done");
        }
    }

    /** Emits as many events of 4 kB as its argument says, between the same pauses. */
    static final class Flood {
        public static void main(String[] args) throws IOException {
            String filler = "x".repeat(4000);
            Program.report("enabled", ORDER.enabled());
            Program.pause("ready");
            awaitRecording();
            for (int n = 0; n < Integer.parseInt(args[0]); n++) {
                ORDER.mark(n, filler);
            }
            Program.pause("done");
        }
    }

    /** Emits an event every 10 ms for three minutes, and reports whenever it is switched on or off. */
    static final class Ticking {
        public static void main(String[] args) throws InterruptedException {
            int switches = 0;
            for (int n = 0; n < 18_000; n++) {
                if (ORDER.enabled() == (switches % 2 == 0)) {
                    Program.report("switches", ++switches);
                }
                ORDER.mark(n, "ACME");
                Thread.sleep(10);
            }
        }
    }

    private static void awaitRecording() {
        while (!ORDER.enabled()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }
}
