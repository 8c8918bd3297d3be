package dev.ringmark.consumer;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The chunk that a trace writer is filling, and the step to the next. Only {@link #stream} and the counts are for many threads. */
final class Chunks {
    /** A relay can only start a chunk where a part starts, and a spool lets go only of whole parts. */
    private static final long PART_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    private final TraceDirectory trace;
    private final RingFile rings;
    private final Declarations declarations;
    private final long fullBytes;
    private final @Nullable Spool spool;
    private final List<LossStream> lossStreams = new ArrayList<>();
    private final Map<String, StreamFile> files = new ConcurrentHashMap<>();
    private final AtomicLong eventBytes = new AtomicLong();
    private final Map<String, StreamTail> tails = new ConcurrentHashMap<>();
    private boolean lossesTakenUp;
    private Piece current;
    private long earlierBytes;

    /** In a spool, what the chunk's earlier parts held. */
    private volatile long carriedBytes;

    private volatile long overdraftBytes;
    private long partStartedNs = System.nanoTime();

    /** Takes up the last chunk, repaired, or else starts one. */
    Chunks(
            TraceDirectory trace,
            RecordingFiles recording,
            PacketWriter out,
            Declarations declarations,
            @Nullable Spool spool)
            throws IOException {
        this.spool = spool;
        this.trace = trace;
        this.declarations = declarations;
        rings = recording.rings();
        fullBytes = recording.info().options().storage().rotateBytes();
        for (LossCause cause : LossCause.values()) {
            lossStreams.add(new LossStream(cause, out, rings.startTimeNs()));
        }
        declarations.update();
        Piece last = trace.lastPiece();
        boolean resumed = last != null && last.isChunk() && Files.exists(last.metadata());
        current = last != null && resumed ? last : create(last == null ? 1 : last.number() + 1, 0);
        carriedBytes = current.carriedBytes();
        for (Piece piece : Piece.listIn(trace.path())) {
            earlierBytes += piece.number() < current.number() ? piece.bytes() : 0;
        }
        takeUp();
        if (resumed) {
            PrivateFiles.replace(current.metadata(), declarations.text());
        }
    }

    /** How a ring's stream ended when this chunk was taken up. */
    @Nullable
    StreamTail tailOf(int ring) {
        return tails.get(Piece.ringStream(ring));
    }

    /** For the one thread that may write that stream now. */
    StreamFile stream(String name) {
        StreamFile file = files.get(name);
        if (file == null) {
            StreamTail tail = tails.get(name);
            file = new StreamFile(current.path().resolve(name), tail == null ? 0 : tail.fileBytes());
            files.put(name, file);
        }
        return file;
    }

    void count(long bytes) {
        eventBytes.addAndGet(bytes);
        if (spool != null) {
            spool.added(bytes);
        }
    }

    /** The bytes until the chunk, its part or the spool is full; none or fewer once one is. */
    long room() {
        long inPart = eventBytes.get();
        long room = fullBytes - carriedBytes - inPart;
        if (spool == null) {
            return room;
        }
        return spool.isFull(overdraftBytes) ? 0 : Math.min(room, spool.partBytes() - inPart);
    }

    boolean isFull() {
        return carriedBytes + eventBytes.get() >= fullBytes;
    }

    boolean isEmpty() {
        return carriedBytes + eventBytes.get() == 0;
    }

    boolean isSpooled() {
        return spool != null;
    }

    /** Whether to {@link #cut}. While earlier parts wait, age is no reason: each part has a copy of the metadata. */
    boolean isPartDue() {
        return spool != null
                && eventBytes.get() > 0
                && (room() <= 0
                        || (System.nanoTime() - partStartedNs >= PART_PERIOD_NS
                                && !Files.exists(Piece.numbered(trace.path(), true, current.number() - 1)
                                        .path())));
    }

    /** The rings are about to go, so what they hold may pass a spool's limit. */
    void allowOverdraft() {
        overdraftBytes = rings.plan().fileBytes();
    }

    void checkSpool() throws IOException {
        if (spool != null) {
            spool.checkRoom(overdraftBytes);
        }
    }

    boolean exists() {
        return Files.exists(current.metadata());
    }

    /** The size of all chunks, those that retention has deleted meanwhile included. */
    long bytes() throws IOException {
        return earlierBytes + current.bytes();
    }

    /** Leaves the news for later while a spool is full, which it would otherwise overfill. */
    void updateLosses() throws IOException {
        updateLosses(false);
    }

    void finishLosses() throws IOException {
        updateLosses(true);
    }

    private void updateLosses(boolean last) throws IOException {
        if (!lossesTakenUp) {
            takeUpLosses();
        }
        long heartbeatNs = rings.heartbeatNs();
        for (LossStream stream : lossStreams) {
            long total = rings.losses().total(stream.cause());
            if (stream.note(heartbeatNs, total) && (last || spool == null || !spool.isFull(overdraftBytes))) {
                count(stream.write(total, rings.losses().lastLossNs(), stream(Piece.lossStream(stream.cause()))));
            }
        }
    }

    /** Right even if the streams could not be written. */
    Map<LossCause, Long> losses() {
        Map<LossCause, Long> losses = new EnumMap<>(LossCause.class);
        for (LossStream stream : lossStreams) {
            losses.put(stream.cause(), Math.max(stream.written(), rings.losses().total(stream.cause())));
        }
        return losses;
    }

    /** While no thread drains, and every written packet is freed. If it throws, the chunk stays the same. */
    void rotate() throws IOException {
        advance(false);
    }

    /** The same for a spool's next part, which the relay adds to the same chunk. */
    void cut() throws IOException {
        advance(true);
    }

    private void advance(boolean sameChunk) throws IOException {
        updateLosses();
        declarations.update();
        long metadataBytes = current.metadata().toFile().length();
        // A spool may have a hundred parts a second, and the relay keeps one metadata for all those of a chunk.
        long finishedBytes = sameChunk ? earlierBytes + eventBytes.get() : bytes();
        long carried = sameChunk ? carriedBytes + eventBytes.get() : 0;
        current = create(current.number() + 1, carried);
        carriedBytes = carried;
        partStartedNs = System.nanoTime();
        earlierBytes = finishedBytes;
        declarations.follow(current.metadata());
        tails.clear();
        eventBytes.set(0);
        lossesTakenUp = false;
        if (spool != null) {
            spool.finishedPiece(metadataBytes);
        }
        closeFiles();
    }

    void closeFiles() throws IOException {
        try {
            for (StreamFile file : files.values()) {
                file.close();
            }
        } finally {
            files.clear();
        }
    }

    private Piece create(int number, long carried) throws IOException {
        return trace.add(true, number, draft -> {
            if (carried > 0) {
                PrivateFiles.replace(draft.resolve(Piece.CONTINUES), Long.toString(carried));
            }
            for (LossStream stream : lossStreams) {
                stream.repeatIn(draft);
            }
            PrivateFiles.replace(draft.resolve(TraceMetadata.FILE_NAME), declarations.text());
        });
    }

    private void takeUp() throws IOException {
        declarations.follow(current.metadata());
        tails.putAll(StreamTail.repairAll(current));
        long bytes = 0;
        for (Map.Entry<String, StreamTail> tail : tails.entrySet()) {
            bytes += tail.getKey().startsWith("ring-") ? tail.getValue().fileBytes() : 0;
        }
        eventBytes.set(bytes);
        takeUpLosses();
    }

    /** A step of its own, so that a failure after a rotation is made good at the next attempt. */
    private void takeUpLosses() throws IOException {
        for (LossStream stream : lossStreams) {
            String name = Piece.lossStream(stream.cause());
            Path file = current.path().resolve(name);
            StreamTail tail = Files.exists(file) ? StreamTail.repair(file) : null;
            if (tail != null) {
                tails.put(name, tail);
                stream.resume(tail);
            }
        }
        lossesTakenUp = true;
    }
}
