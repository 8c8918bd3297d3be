package dev.ringmark.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;

/**
 * One contender's process. It answers each line of its input with a number, of nanoseconds unless it says otherwise, and fails at the end unless
 * every event was recorded, since a dropped one is cheap.
 *
 * <pre>
 * burst N         the time of N calls
 * pair N          the same for the slower of two threads that start together
 * spaced N        the picoseconds a call among N {@link SpacedCalls}
 * saturated N     the same while other threads keep every core busy
 * singly N        0, after timing each of N calls
 * percentile P    of all calls that were timed singly
 * </pre>
 *
 * <p>Usage: {@code Worker CONTENDER OUTPUT}
 */
public final class Worker {
    /** Short loops in a method of their own get a full compilation, where one long loop gets an on-stack one. */
    private static final int CHUNK = 1000;

    /** Each turn starts by spinning: the previous one's consumer finishes, and a core that has just woken is slow. */
    private static final long LEAD_IN_NS = 15_000_000;

    /** Keeps the compiler from removing a call whose result is unused. */
    static volatile long sink;

    private final Subject subject;
    private final Histogram singles = new Histogram(60_000_000_000L, 3);
    private final SpacedCalls spaced;
    private long calls;

    private Worker(Subject subject) {
        this.subject = subject;
        spaced = new SpacedCalls(subject);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Worker worker = new Worker(Contender.valueOf(args[0]).open(Path.of(args[1])));
        System.out.println(0);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ", 2);
            leadIn();
            long answer = worker.answer(words[0], Double.parseDouble(words[1]));
            worker.subject.settle();
            System.out.println(answer);
        }
        long recorded = worker.subject.finish(worker.calls);
        if (recorded != worker.calls) {
            throw new IllegalStateException(
                    recorded + " of " + worker.calls + " were recorded: the run does not count");
        }
    }

    private static void leadIn() {
        long startNs = System.nanoTime();
        while (System.nanoTime() - startNs < LEAD_IN_NS) {
            sink = startNs;
        }
    }

    private long answer(String command, double number) {
        int count = (int) number;
        long firstId = calls;
        switch (command) {
            case "burst" -> {
                calls += count;
                return burst(firstId, count);
            }
            case "pair" -> {
                calls += 2L * count;
                return pair(firstId, count);
            }
            case "spaced", "saturated" -> {
                calls += count;
                return spaced.picosACall(
                        count,
                        command.equals("spaced") ? 0 : 2 * Runtime.getRuntime().availableProcessors());
            }
            case "singly" -> {
                for (; calls < firstId + count; calls += CHUNK) {
                    chunkSingly(calls);
                }
                return 0;
            }
            case "percentile" -> {
                return singles.getValueAtPercentile(number);
            }
            default -> throw new IllegalArgumentException("no such command: " + command);
        }
    }

    private long pair(long firstId, int count) {
        AtomicInteger ready = new AtomicInteger();
        CompletableFuture<Long> other = CompletableFuture.supplyAsync(
                () -> burstTogether(ready, firstId + count, count), work -> new Thread(work, "second").start());
        return Math.max(burstTogether(ready, firstId, count), other.join());
    }

    private long burstTogether(AtomicInteger ready, long firstId, int count) {
        ready.incrementAndGet();
        while (ready.get() < 2) {
            Thread.onSpinWait();
        }
        return burst(firstId, count);
    }

    private long burst(long firstId, int count) {
        long sum = 0;
        long startNs = System.nanoTime();
        for (int done = 0; done < count; done += CHUNK) {
            sum += chunk(subject, firstId + done);
        }
        long tookNs = System.nanoTime() - startNs;
        sink = sum;
        return tookNs;
    }

    /** {@link Team} forbids inlining this and the next. */
    private static long chunk(Subject subject, long firstId) {
        long sum = 0;
        for (int i = 0; i < CHUNK; i++) {
            sum += subject.call(firstId + i, i);
        }
        return sum;
    }

    private void chunkSingly(long firstId) {
        long sum = 0;
        for (int i = 0; i < CHUNK; i++) {
            long startNs = System.nanoTime();
            sum += subject.call(firstId + i, i);
            singles.recordValue(System.nanoTime() - startNs);
        }
        sink = sum;
    }
}
