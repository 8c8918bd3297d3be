package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.DiskFloor;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.StreamTail;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.options.StorageOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a trace writer's open chunk, and rotates to the next. In a {@link Spool}, each chunk is written as a series of
 * smaller parts. Only {@link #files} and the counts are thread-safe.
 */
final class ChunkSequence {
    /** A relay can start a chunk only at the start of a part, and a spool frees only whole parts. */
    private static final long PART_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    private final TraceDirectory trace;
    private final RingFile rings;
    private final MetadataUpdater metadataUpdater;
    private final long rotateBytes;
    private final boolean compress;
    private final @Nullable Retention retention;
    private final DiskFloor floor;
    private final Listener listener;
    private final @Nullable Spool spool;
    private final List<LossStream> lossStreams = new ArrayList<>();

    private final AtomicLong eventBytes = new AtomicLong();
    private final Map<String, StreamTail> tails = new ConcurrentHashMap<>();
    private boolean lossesTakenUp;
    private volatile ChunkFiles current;
    private volatile boolean disturbed;
    private long earlierBytes;

    /** In a spool, what the chunk's earlier parts held. */
    private volatile long carriedBytes;

    private volatile long bytesPastLimit;
    private long partStartedNs = System.nanoTime();

    /** Callbacks to the {@link TraceWriter}, made while no thread is draining. */
    interface Listener {
        long eventsWritten();

        void finished(CtfDirectory chunk);

        void disturbed(String message);
    }

    /** Repairs and resumes the last chunk, or else starts one. */
    ChunkSequence(
            TraceDirectory trace,
            RecordingFiles recording,
            PacketWriter out,
            MetadataUpdater metadataUpdater,
            @Nullable Spool spool,
            @Nullable Retention retention,
            Listener listener)
            throws IOException {
        this.retention = retention;
        this.listener = listener;
        this.spool = spool;
        this.trace = trace;
        this.metadataUpdater = metadataUpdater;
        rings = recording.rings();
        StorageOptions storage = recording.info().options().storage();
        rotateBytes = storage.rotateBytes();
        compress = storage.compresses();
        floor = new DiskFloor(trace.path(), storage.minFree());
        for (LossCause cause : LossCause.values()) {
            lossStreams.add(new LossStream(cause, out, rings.startTimeNs()));
        }
        metadataUpdater.update();
        CtfDirectory last = trace.lastCtfDirectory();
        boolean resumed = last != null && last.isChunk() && Files.exists(last.metadata());
        current = new ChunkFiles(
                last != null && resumed ? last : create(last == null ? 1 : last.number() + 1, 0), compress);
        carriedBytes = current.ctf.carriedBytes();
        for (CtfDirectory ctf : CtfDirectory.listIn(trace.path())) {
            earlierBytes += ctf.number() < current.ctf.number() ? ctf.bytes() : 0;
            if (ctf.number() == current.ctf.number() - 1) {
                // The previous consumer may have been killed before the fsync.
                listener.finished(ctf);
            }
        }
        takeUp();
        if (resumed) {
            metadataUpdater.rewrite();
        }
    }

    /** The last packet of an event stream when this chunk was resumed, or null. */
    @Nullable
    StreamTail tailOf(int stream) {
        return tails.get(CtfDirectory.ringStream(stream));
    }

    ChunkFiles files() {
        return current;
    }

    void count(long bytes) {
        floor.count(bytes);
        eventBytes.addAndGet(bytes);
        if (spool != null) {
            spool.added(bytes);
        }
    }

    /** The bytes left until the chunk, its part, the spool or the disk is full; zero or negative once one is. */
    long room() {
        long inPart = eventBytes.get();
        long room = disturbed ? 0 : Math.min(floor.room(), fullBytes() - carriedBytes - inPart);
        if (spool == null) {
            return room;
        }
        return spool.isFull(trace.path(), bytesPastLimit) ? 0 : Math.min(room, spool.partBytes() - inPart);
    }

    boolean isFull() {
        return streamBytes() >= fullBytes();
    }

    /** What the open chunk's streams hold, in all of its parts. */
    long streamBytes() {
        return carriedBytes + eventBytes.get();
    }

    private long fullBytes() {
        return retention == null ? rotateBytes : retention.chunkBytes();
    }

    boolean isEmpty() {
        return streamBytes() == 0;
    }

    boolean isSpooled() {
        return spool != null;
    }

    /** Whether to {@link #cut}. Age counts only once earlier parts are sent, since each part repeats the metadata. */
    boolean isPartDue() {
        return spool != null
                && eventBytes.get() > 0
                && (room() <= 0
                        || (System.nanoTime() - partStartedNs >= PART_PERIOD_NS
                                && !Files.exists(CtfDirectory.numbered(trace.path(), true, current.ctf.number() - 1)
                                        .path())));
    }

    /** Lets the final drain exceed a spool's limit, since the rings are about to be removed. */
    void allowPastLimit() {
        bytesPastLimit = rings.plan().fileBytes();
    }

    void checkFloor() throws IOException {
        floor.check();
    }

    void checkRoom() throws IOException {
        floor.check();
        if (spool != null) {
            spool.checkRoom(trace.path(), bytesPastLimit);
        }
    }

    /** Whether the open chunk's files were changed externally. Nothing is written until the next {@link #rotate}. */
    boolean wasChangedExternally() {
        return disturbed;
    }

    /** Looks at every file of the open chunk, and returns {@link #wasChangedExternally}. For any thread. */
    boolean inspect() throws IOException {
        ChunkFiles chunk = current;
        // A rotation, and then retention, may have deleted that chunk meanwhile.
        if ((!metadataUpdater.isFileIntact() || !chunk.missing().isEmpty()) && chunk.equals(current)) {
            disturbed = true;
        }
        return disturbed;
    }

    void inspectIfChanged() throws IOException {
        if (current.hasDirectoryChanged()) {
            inspect();
        }
    }

    CtfDirectory ctf() {
        return current.ctf;
    }

    /** The size of all chunks, those that retention has deleted meanwhile included. */
    long bytes() throws IOException {
        return earlierBytes + current.ctf.bytes();
    }

    /** Writes the loss counts that have grown. While a spool is full, that is deferred so as not to overfill it. */
    void updateLosses() throws IOException {
        updateLosses(false);
    }

    void finishLosses() throws IOException {
        updateLosses(true);
    }

    private void updateLosses(boolean last) throws IOException {
        if (disturbed) {
            return;
        } else if (!lossesTakenUp) {
            takeUpLosses();
        }
        long heartbeatNs = rings.heartbeatNs();
        for (LossStream stream : lossStreams) {
            long total = rings.losses().total(stream.cause());
            if (stream.note(heartbeatNs, total)
                    && (last || spool == null || !spool.isFull(trace.path(), bytesPastLimit))) {
                count(stream.write(
                        total, rings.losses().lastLossNs(), current.stream(CtfDirectory.lossStream(stream.cause()))));
            }
        }
    }

    /** The loss totals, correct even if their streams could not be written. */
    Map<LossCause, Long> losses() {
        Map<LossCause, Long> losses = new EnumMap<>(LossCause.class);
        for (LossStream stream : lossStreams) {
            losses.put(stream.cause(), Math.max(stream.written(), rings.losses().total(stream.cause())));
        }
        return losses;
    }

    /** Call only while no thread drains and every written packet is freed. If it throws, the chunk is unchanged. */
    void rotate() throws IOException {
        advance(false);
    }

    /** Like {@link #rotate}, but starts a spool's next part, which the relay adds to the same chunk. */
    void cut() throws IOException {
        advance(true);
    }

    private void advance(boolean sameChunk) throws IOException {
        if (inspect()) {
            startAfterDisturbance();
            return;
        }
        updateLosses();
        metadataUpdater.update();
        CtfDirectory finished = current.ctf;
        long metadataBytes = PrivateFiles.sizeOf(finished.metadata());
        // A spool may have a hundred parts a second, and the relay keeps one metadata for all those of a chunk.
        long finishedBytes = sameChunk ? earlierBytes + eventBytes.get() : bytes();
        startNext(sameChunk ? carriedBytes + eventBytes.get() : 0, finishedBytes);
        if (spool != null) {
            spool.finishedCtfDirectory(metadataBytes);
        }
        listener.finished(finished);
    }

    /** Counts the events in the missing files as lost, keeps the rest readable, and starts a new chunk. */
    private void startAfterDisturbance() throws IOException {
        ChunkFiles left = current;
        List<String> missing = left.missing();
        boolean isAllGone = !Files.isDirectory(trace.path())
                || CtfDirectory.listIn(trace.path()).isEmpty();
        long deletedBefore = rings.losses().total(LossCause.DELETED);
        long deleted = 0;
        for (String name : missing) {
            deleted += left.eventsIn(name).get();
        }
        if (isAllGone && retention == null && spool == null) {
            deleted = listener.eventsWritten() - deletedBefore;
        }
        if (Files.isDirectory(left.ctf.path(), LinkOption.NOFOLLOW_LINKS)) {
            metadataUpdater.rewrite();
        }
        trace.restore();
        trace.takeReserve();
        for (LossStream stream : lossStreams) {
            if (isAllGone || (left.ctf.number() == 1 && missing.contains(CtfDirectory.lossStream(stream.cause())))) {
                stream.startOver();
            }
        }
        startNext(0, isAllGone ? 0 : bytes());
        rings.losses().set(LossCause.DELETED, deletedBefore + deleted, rings.heartbeatNs());
        disturbed = false;
        listener.finished(left.ctf);
        listener.disturbed(
                "files of " + left.ctf.path() + " were deleted, moved or replaced while it was being written; "
                        + deleted + " events went with them, and the trace goes on in "
                        + current.ctf.path().getFileName());
    }

    private void startNext(long carried, long finishedBytes) throws IOException {
        trace.restore();
        ChunkFiles next = new ChunkFiles(create(current.ctf.number() + 1, carried), compress);
        metadataUpdater.follow(next.ctf.metadata());
        current = next;
        carriedBytes = carried;
        partStartedNs = System.nanoTime();
        earlierBytes = finishedBytes;
        tails.clear();
        eventBytes.set(0);
        lossesTakenUp = false;
    }

    private CtfDirectory create(int number, long carried) throws IOException {
        return trace.add(true, number, draft -> {
            if (carried > 0) {
                PrivateFiles.replace(draft.resolve(CtfDirectory.CONTINUES), Long.toString(carried));
                if (rings.hasStateDumps()) {
                    PrivateFiles.replace(draft.resolve(CtfDirectory.LACKS_DUMP), "");
                }
            }
            for (LossStream stream : lossStreams) {
                stream.repeatIn(draft, carried > 0);
            }
            PrivateFiles.replace(draft.resolve(TraceMetadata.FILE_NAME), metadataUpdater.text());
        });
    }

    private void takeUp() throws IOException {
        metadataUpdater.follow(current.ctf.metadata());
        tails.putAll(StreamTail.repairAll(current.ctf));
        long bytes = 0;
        for (Map.Entry<String, StreamTail> tail : tails.entrySet()) {
            current.takeUp(tail.getKey(), tail.getValue());
            bytes += CtfDirectory.isEventStream(tail.getKey()) ? tail.getValue().fileBytes() : 0;
        }
        eventBytes.set(bytes);
        takeUpLosses();
    }

    /** A separate step, so that it is retried if it fails after a rotation. */
    private void takeUpLosses() throws IOException {
        for (LossStream stream : lossStreams) {
            String name = CtfDirectory.lossStream(stream.cause());
            Path file = current.ctf.path().resolve(name);
            StreamTail tail = Files.exists(file) ? StreamTail.repair(file) : null;
            if (tail != null) {
                current.takeUp(name, tail);
                stream.resume(tail);
            }
        }
        lossesTakenUp = true;
    }
}
