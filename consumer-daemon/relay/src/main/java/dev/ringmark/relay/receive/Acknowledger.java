package dev.ringmark.relay.receive;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Answers one sender's {@code SYNC} frames, each only after an fsync of everything before it, since the sender then
 * deletes that data. Receiving continues meanwhile, and the frames that arrive during one fsync share the next.
 */
final class Acknowledger implements AutoCloseable {
    /** A file system serves concurrent fsyncs with one commit of its journal. */
    private static final int SYNCS_AT_ONCE = 16;

    /** As many as fit a frame, with the longest names. */
    static final int MAX_WANTED_CHUNKS = 100;

    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(work -> BackgroundThreads.create("ringmark-sync", work));

    private final Socket socket;
    private final FrameChannel wire;
    private final InstantSource clock;

    /** Guarded by this, like the next three. */
    private final Set<Path> unsynced = new HashSet<>();

    private final Queue<Map<String, Integer>> wantedChunks = new ArrayDeque<>();
    private int pendingSyncs;
    private boolean isAnswering;

    /** For the receiving thread. */
    private CompletableFuture<?> answering = CompletableFuture.completedFuture(null);

    /** Takes the plain socket, beneath any TLS. Nothing else may send until it is closed. */
    Acknowledger(Socket socket, FrameChannel wire, InstantSource clock) {
        this.socket = socket;
        this.wire = wire;
        this.clock = clock;
    }

    /**
     * Queues a {@code SYNC}, with the files and directories that have changed since the previous one.
     *
     * @param wanted the traces that should start a new chunk, each with its latest part
     */
    synchronized void ask(Set<Path> changed, Map<String, Integer> wanted) {
        if (!wanted.isEmpty()) {
            wantedChunks.add(wanted);
        }
        unsynced.addAll(changed);
        pendingSyncs++;
        if (!isAnswering) {
            isAnswering = true;
            answering = CompletableFuture.runAsync(this::answerAll, THREADS);
        }
    }

    /** Waits for the last {@code ACK}, and throws if one could not be sent. */
    @Override
    public void close() throws IOException {
        await(answering);
    }

    static void syncAll(Collection<Path> paths) throws IOException {
        Queue<Path> left = new ConcurrentLinkedQueue<>(paths);
        Runnable worker = () -> {
            for (Path path = left.poll(); path != null; path = left.poll()) {
                try {
                    PrivateFiles.sync(path);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        await(CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(worker, THREADS))
                .limit(Math.min(SYNCS_AT_ONCE, paths.size()))
                .toArray(CompletableFuture<?>[]::new)));
    }

    private void answerAll() {
        try {
            while (answerGroup()) {
                // Until every SYNC is answered.
            }
        } catch (IOException e) {
            throw stopReceiving(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            throw stopReceiving(e);
        }
    }

    private boolean answerGroup() throws IOException {
        int group;
        List<Path> paths;
        synchronized (this) {
            group = pendingSyncs;
            paths = List.copyOf(unsynced);
            pendingSyncs = 0;
            unsynced.clear();
            isAnswering = group > 0;
        }
        syncAll(paths);
        for (int i = 0; i < group; i++) {
            Map<String, Integer> wanted = takeWantedChunks();
            FramePayload ack = wire.next()
                    .putLong(ChronoUnit.NANOS.between(Instant.EPOCH, clock.instant()))
                    .putByte(wanted.size());
            wanted.forEach((trace, part) -> ack.putText(trace).putInt(part));
            wire.send(FrameType.ACK);
        }
        return group > 0;
    }

    private synchronized Map<String, Integer> takeWantedChunks() {
        return wantedChunks.isEmpty() ? Map.of() : wantedChunks.remove();
    }

    private RuntimeException stopReceiving(RuntimeException failure) {
        try {
            socket.shutdownInput();
        } catch (IOException closedAlready) {
            failure.addSuppressed(closedAlready);
        }
        return failure;
    }

    private static void await(CompletableFuture<?> work) throws IOException {
        try {
            work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof UncheckedIOException io ? io.getCause() : new IOException(e.getCause());
        }
    }
}
