package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The service of a sustained run: emits the reference event at a fixed rate, from a cold start, and prints its
 * {@link Timing}. A writer that falls behind catches up at full speed.
 *
 * <p>Usage: {@code PacedWriters THREADS EVENTS_PER_SECOND SECONDS SLEEPING|SPINNING [JFR_FILE]}
 */
public final class PacedWriters {
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int MAX_RUN = 1000;

    /** What a writer does when it is ahead. Spinning keeps every core busy, which starves a consumer. */
    enum Pacing {
        SLEEPING,
        SPINNING
    }

    /** How long the writing took, and the CPU time that the parent process used meanwhile. */
    record Timing(long elapsedNs, long parentCpuNs) {
        private static final Pattern LINE = Pattern.compile("^(\\d+) (\\d+)$", Pattern.MULTILINE);

        static Timing in(String output) throws IOException {
            Matcher line = LINE.matcher(output);
            if (!line.find()) {
                throw new IOException("the writers printed no timing: " + output);
            }
            return new Timing(Long.parseLong(line.group(1)), Long.parseLong(line.group(2)));
        }

        String line() {
            return elapsedNs + " " + parentCpuNs;
        }

        double seconds() {
            return (double) elapsedNs / 1e9;
        }
    }

    private PacedWriters() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int threads = Integer.parseInt(args[0]);
        double eventsPerNs = Double.parseDouble(args[1]) / threads / 1e9;
        long events = Long.parseLong(args[1]) * Long.parseLong(args[2]) / threads;
        Pacing pacing = Pacing.valueOf(args[3]);
        jdk.jfr.Recording jfr = args.length > 4 ? ReferenceEvent.Jfr.record(Path.of(args[4])) : null;
        if (jfr == null && !ReferenceEvent.Ringmark.ORDER.enabled()) {
            throw new IllegalStateException("nothing records this process");
        }

        CompletableFuture<Long> start = new CompletableFuture<>();
        List<Thread> writers = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            Thread writer =
                    new Thread(() -> write(jfr != null, pacing, events, eventsPerNs, start.join()), "writer-" + i);
            writer.start();
            writers.add(writer);
        }
        Duration parentBefore = parentCpu();
        long startNs = System.nanoTime();
        start.complete(startNs);
        for (Thread writer : writers) {
            writer.join();
        }
        long elapsedNs = System.nanoTime() - startNs;
        System.out.println(new Timing(elapsedNs, parentCpu().minus(parentBefore).toNanos()).line());
        if (jfr != null) {
            jfr.stop();
        }
    }

    private static Duration parentCpu() {
        return ProcessHandle.current()
                .parent()
                .flatMap(parent -> parent.info().totalCpuDuration())
                .orElseThrow();
    }

    private static void write(boolean jfr, Pacing pacing, long events, double eventsPerNs, long startNs) {
        for (long sent = 0; sent < events; ) {
            long due = Math.min(events, (long) ((double) (System.nanoTime() - startNs) * eventsPerNs));
            while (sent < due) {
                int run = (int) Math.min(MAX_RUN, due - sent);
                emit(jfr, sent, run);
                sent += run;
            }
            if (pacing == Pacing.SLEEPING) {
                LockSupport.parkNanos(PAUSE_NS);
            }
        }
    }

    private static void emit(boolean jfr, long firstId, int count) {
        for (int i = 0; i < count; i++) {
            if (jfr) {
                ReferenceEvent.Jfr.emit(firstId + i, i);
            } else {
                ReferenceEvent.Ringmark.ORDER.mark(firstId + i, i);
            }
        }
    }
}
