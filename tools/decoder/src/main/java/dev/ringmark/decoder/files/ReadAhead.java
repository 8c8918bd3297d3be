package dev.ringmark.decoder.files;

import dev.ringmark.format.FrameTrailer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Has other cores decompress the next frames of streams that are read in order. Only the cursor's thread reads files. */
final class ReadAhead {
    /** Of one cursor, which makes 20 MiB. */
    private static final int MAX_BATCHES = 32;

    private static final int MAX_BATCHES_EACH = 6;

    /** More would outrun the thread that decodes. */
    private static final int MAX_THREADS = 3;

    private static final Executor THREADS = newThreads();

    private final Map<Path, Deque<FrameBatch>> streams = new HashMap<>();
    private final Deque<FrameBatch.Buffers> idle = new ArrayDeque<>();
    private int batches;

    /** Starts after that frame, if there is memory for it. */
    void start(StreamFile file, FileChannel channel, FrameTrailer previous) throws IOException {
        Deque<FrameBatch> ahead = new ArrayDeque<>();
        streams.put(file.path(), ahead);
        extend(ahead, file, channel, previous);
    }

    /** The batch that holds that offset. If there is none, or it is damaged, the stream is no longer read ahead. */
    @Nullable
    FrameBatch batchAt(StreamFile file, FileChannel channel, long offset) throws IOException {
        Deque<FrameBatch> ahead = streams.get(file.path());
        if (ahead == null) {
            return null;
        }
        while (!ahead.isEmpty() && ahead.getFirst().last.contentEnd() <= offset) {
            release(ahead.removeFirst());
            if (!ahead.isEmpty() && ahead.getFirst().last.contentEnd() > offset) {
                extend(ahead, file, channel, ahead.getLast().last);
            }
        }
        FrameBatch batch = ahead.peekFirst();
        if (batch != null && offset >= batch.contentStart) {
            // Rather than wait for another thread, this one takes the next batch.
            for (Iterator<FrameBatch> next = ahead.iterator(); next.hasNext() && !batch.isDone(); ) {
                next.next().decompress();
            }
            if (batch.isWhole()) {
                return batch;
            }
        }
        stop(file.path());
        return null;
    }

    void stop(Path file) {
        Deque<FrameBatch> ahead = streams.remove(file);
        if (ahead != null) {
            ahead.forEach(this::release);
        }
    }

    void close() {
        List.copyOf(streams.keySet()).forEach(this::stop);
        idle.clear();
    }

    private void extend(Deque<FrameBatch> ahead, StreamFile file, FileChannel channel, FrameTrailer after)
            throws IOException {
        int share = Math.min(MAX_BATCHES_EACH, Math.max(2, MAX_BATCHES / streams.size()));
        for (FrameTrailer previous = after; ahead.size() < share && batches < MAX_BATCHES; ) {
            FrameTrailer last = FrameBatch.lastAfter(previous, channel, file.fileBytes());
            if (last == null) {
                return;
            }
            FrameBatch batch =
                    new FrameBatch(channel, previous, last, idle.isEmpty() ? new FrameBatch.Buffers() : idle.pop());
            batches++;
            ahead.add(batch);
            THREADS.execute(batch::decompress);
            previous = last;
        }
    }

    private void release(FrameBatch batch) {
        idle.push(batch.release());
        batches--;
    }

    private static Executor newThreads() {
        int count = Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() - 1));
        ThreadPoolExecutor threads =
                new ThreadPoolExecutor(count, count, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, "ringmark-zstd");
                    thread.setDaemon(true);
                    return thread;
                });
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }
}
