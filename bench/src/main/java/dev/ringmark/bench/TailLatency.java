package dev.ringmark.bench;

import dev.ringmark.Marker;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The time from {@code mark} in a service to the line on the standard output of {@code ringmark tail}, in ms. */
record TailLatency(double median, double p99, double max) {
    static final int EVENTS = 1000;

    /** About 100 a second, too few to fill a packet: each has to wait for its flush. */
    private static final long PAUSE_NS = TimeUnit.MICROSECONDS.toNanos(9700);

    /** Counts every event, the first included. Both processes read the same monotonic clock. */
    static TailLatency measure() throws IOException, InterruptedException {
        Process service = new ProcessBuilder(
                        java(), "-cp", System.getProperty("java.class.path"), Service.class.getName())
                .inheritIO()
                .start();
        try {
            Process tail = new ProcessBuilder(
                            java(),
                            "-XX:+UseSerialGC",
                            "-cp",
                            System.getProperty("bench.tools"),
                            "dev.ringmark.cli.Main",
                            "tail",
                            "--pid",
                            Long.toString(service.pid()))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            double[] ms;
            try (BufferedReader lines = tail.inputReader(StandardCharsets.UTF_8)) {
                ms = lines.lines().mapToDouble(TailLatency::ageMs).sorted().toArray();
            }
            if (tail.waitFor() != 0 || ms.length != EVENTS) {
                throw new IOException(
                        "tail showed " + ms.length + " of " + EVENTS + " events, status " + tail.exitValue());
            }
            return new TailLatency(ms[EVENTS / 2], ms[EVENTS * 99 / 100], ms[EVENTS - 1]);
        } finally {
            service.destroy();
        }
    }

    private static double ageMs(String line) {
        return (System.nanoTime() - Long.parseLong(line.substring(line.lastIndexOf(' ') + 1))) / 1e6;
    }

    private static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    static final class Service {
        private static final Marker TICK = Marker.define("bench:tick", "at %ld");

        private Service() {}

        public static void main(String[] args) {
            int marked = 0;
            // Past the last event, since a service that exits flushes at once.
            for (int round = 0; round < 2 * EVENTS && marked < EVENTS + 50; round++) {
                if (TICK.enabled() && marked++ < EVENTS) {
                    TICK.mark(System.nanoTime());
                }
                LockSupport.parkNanos(PAUSE_NS);
            }
        }
    }
}
