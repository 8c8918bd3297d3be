package dev.ringmark.analysis.print;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.decoder.EventBatch;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Prints a cursor's events on several cores, with the same output as one printer gives. The caller's thread merges and
 * selects events into batches, and each batch is formatted on a thread of a pool and written in its turn.
 */
public final class ParallelPrinter {
    /** Less is printed before more threads could pay off. */
    private static final long MIN_STREAM_BYTES = 8 << 20;

    /** Each printer keeps a template for each definition. */
    private static final int MAX_DEFINITIONS = 4096;

    /** Merging takes about a fifth of the time, so it cannot feed more. */
    private static final int MAX_LANES = 6;

    /** These are printed one at a time: the JIT compiler needs a core, and threads would contend for its profiles. */
    private static final int WARM_UP_BATCHES = 250;

    private static final int MAX_BUFFERED_BYTES = 4 << 20;

    /** A batch with an event this large is printed alone, so that memory holds only one such. */
    private static final int LARGE_BATCH_BYTES = 1 << 20;

    /** A batch, its printer, and its output while earlier batches are not written yet. */
    private static final class Lane extends OutputStream {
        private final OutputStream out;
        private final EventBatch batch;
        private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        private Future<?> previous = CompletableFuture.completedFuture(null);
        private Future<?> done = previous;
        private @Nullable EventPrinter printer;

        Lane(EventCursor source, OutputStream out) {
            this.out = out;
            batch = new EventBatch(source);
        }

        @Override
        public void write(int oneByte) {
            buffer.write(oneByte);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!previous.isDone() && buffer.size() + (long) length <= MAX_BUFFERED_BYTES) {
                buffer.write(bytes, offset, length);
            } else {
                drain();
                out.write(bytes, offset, length);
            }
        }

        void print(BiFunction<EventCursor, OutputStream, EventPrinter> printers) throws IOException {
            if (printer == null) {
                printer = printers.apply(batch.cursor(), this);
            }
            printer.printUpTo(Long.MAX_VALUE);
            drain();
        }

        private void drain() throws IOException {
            await(previous);
            buffer.writeTo(out);
            buffer.reset();
        }
    }

    private ParallelPrinter() {}

    /** Prints all that is left of the cursor as {@link TextPrinter} does, and flushes. */
    public static void printText(EventCursor cursor, OutputStream out) throws IOException {
        if (paysOff(cursor)) {
            print(cursor, out, TextPrinter::new, lanes(), WARM_UP_BATCHES);
        } else {
            TextPrinter.print(cursor, out);
        }
    }

    /** A printer must keep nothing from one event that changes how it prints another. */
    static void print(
            EventCursor cursor,
            OutputStream out,
            BiFunction<EventCursor, OutputStream, EventPrinter> printers,
            int laneCount,
            int warmUpBatches)
            throws IOException {
        @Nullable Lane[] lanes = new Lane[laneCount];
        ExecutorService pool = Executors.newFixedThreadPool(laneCount, ParallelPrinter::newThread);
        Future<?> latest = CompletableFuture.completedFuture(null);
        try {
            for (long batches = 0; ; batches++) {
                int turn = (int) (batches % laneCount);
                Lane lane = Objects.requireNonNullElseGet(lanes[turn], () -> new Lane(cursor, out));
                await(lane.done);
                if (!lane.batch.fill()) {
                    break;
                }
                lane.previous = latest;
                latest = pool.submit(() -> {
                    lane.print(printers);
                    return true;
                });
                lane.done = latest;
                lanes[turn] = lane;
                if (lane.batch.bytes() > LARGE_BATCH_BYTES) {
                    await(latest);
                    lanes[turn] = null;
                } else if (batches < warmUpBatches) {
                    await(latest);
                }
            }
            await(latest);
            out.flush();
        } finally {
            pool.shutdownNow();
        }
    }

    /** A sample's frames are in other events, which only the cursor's own thread can look up. */
    private static boolean paysOff(EventCursor cursor) {
        if (Runtime.getRuntime().availableProcessors() == 1 || cursor.streamBytes() < MIN_STREAM_BYTES) {
            return false;
        }
        List<EventDefinition> definitions = cursor.definitions();
        return definitions.size() <= MAX_DEFINITIONS
                && definitions.stream().noneMatch(definition -> Sample.Kind.of(definition.name()) != null);
    }

    /** One more than there are cores, as one waits for its turn or for events. */
    private static int lanes() {
        return Math.min(MAX_LANES, Runtime.getRuntime().availableProcessors() + 1);
    }

    private static Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "ringmark-printer");
        thread.setDaemon(true);
        return thread;
    }

    /** Throws what the task threw, so that a closed pipe is still known as one. */
    private static void await(Future<?> task) throws IOException {
        try {
            task.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("printing was interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException(e.getCause());
        }
    }
}
