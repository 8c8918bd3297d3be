package dev.ringmark.relay.receive;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.TraceDirectory;
import dev.ringmark.consumer.zstd.Compressor;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.PartKind;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes the parts of one trace to its directory. Data that is sent twice is written once, even if the relay was killed
 * in between: a chunk records the last part that went into it, and packets are numbered.
 */
final class ReceivedTrace implements AutoCloseable {
    final IncomingMetadata metadata;

    private final TraceDirectory trace;
    private final HostQuota host;
    private final InstantSource clock;

    /** The newest chunk or finished snapshot. */
    private @Nullable CtfDirectory last;

    private long lastPart;
    private long lastPartMs;
    private long excessesSeen;
    private OptionalInt chunkRequest = OptionalInt.empty();
    private @Nullable CtfDirectory snapshot;
    private @Nullable IncomingStreams streams;
    private State state = State.BEFORE_PART;

    /** The files and directories that have changed since the last {@link #takeUnsynced}. */
    private final Set<Path> unsynced = new HashSet<>();

    private boolean hasUnsyncedNames = true;

    private enum State {
        BEFORE_PART,
        WRITING,
        PASSING_OVER
    }

    private ReceivedTrace(TraceDirectory trace, HostQuota host, InstantSource clock) throws IOException {
        this.trace = trace;
        this.host = host;
        this.clock = clock;
        metadata = new IncomingMetadata(trace.path(), host);
        excessesSeen = host.excesses();
        trace.takeReserve();
        last = trace.lastCtfDirectory();
        if (last != null) {
            lastPart = last.isChunk() ? last.lastPart() : last.number();
            lastPartMs = last.path().resolve(CtfDirectory.RECEIVED).toFile().lastModified();
            streams =
                    last.isChunk() && Files.exists(last.metadata()) ? new IncomingStreams(last, host, unsynced) : null;
            // An earlier connection may have written it without an fsync, and what is sent again will be skipped.
            noteUnsynced(last);
        }
    }

    static ReceivedTrace open(Path path, String family, HostQuota host, InstantSource clock) throws IOException {
        TraceDirectory trace = host.open(path, family);
        try {
            return new ReceivedTrace(trace, host, clock);
        } catch (IOException e) {
            trace.close();
            throw e;
        }
    }

    /**
     * Says which part the packets that follow are from, and puts new metadata in place.
     *
     * @param lacksStateDump whether a chunk that began with this part would lack the service's state dump
     */
    void part(int number, PartKind kind, boolean lacksStateDump) throws IOException {
        boolean isSnapshot = kind == PartKind.SNAPSHOT;
        if (number <= 0 || snapshot != null || (last != null && last.isChunk() == isSnapshot)) {
            throw new ProtocolException("part " + number + " does not fit the trace");
        }
        state = number < lastPart || (isSnapshot && number == lastPart) ? State.PASSING_OVER : State.WRITING;
        if (state == State.PASSING_OVER) {
            for (CtfDirectory ctf : CtfDirectory.listIn(trace.path())) {
                if (ctf.isChunk() && ctf.lastPart() >= number) {
                    noteUnsynced(ctf);
                }
            }
        } else if (isSnapshot) {
            beginSnapshot(number);
        } else {
            addToChunks(number, kind, lacksStateDump);
        }
    }

    /** The part after which the sender should start a new chunk, if it has not been told yet. */
    OptionalInt takeChunkRequest() {
        OptionalInt taken = chunkRequest;
        chunkRequest = OptionalInt.empty();
        return taken;
    }

    void append(String stream, ByteBuffer packets, Compressor compressor) throws IOException {
        if (state == State.WRITING && streams != null) {
            streams.append(stream, packets, compressor);
        } else if (state != State.PASSING_OVER) {
            throw new ProtocolException("packets came before their part");
        }
    }

    /** Publishes the snapshot atomically. */
    void seal() throws IOException {
        if (snapshot != null) {
            new CtfDirectory(PrivateFiles.draftOf(snapshot.path()), false, snapshot.number()).sync();
            trace.publish(snapshot);
            hasUnsyncedNames = true;
            last = snapshot;
            lastPart = snapshot.number();
            snapshot = null;
            finishStreams();
            host.trim();
        } else if (state != State.PASSING_OVER) {
            throw new ProtocolException("there is no snapshot to seal");
        }
        state = State.BEFORE_PART;
    }

    /** Returns the line that it saved. */
    String end(String summary) throws IOException {
        String line =
                (summary.isEmpty() ? "a trace whose consumer did not finish it" : summary.replaceAll("\\p{Cntrl}", " "))
                        + " in " + trace.path();
        trace.saveSummary(line);
        hasUnsyncedNames = true;
        Acknowledger.syncAll(takeUnsynced());
        return line;
    }

    /**
     * The paths that still need an fsync for all received data to be durable. It syncs new directory entries, which are
     * rare, itself.
     */
    List<Path> takeUnsynced() throws IOException {
        if (hasUnsyncedNames) {
            trace.sync();
            hasUnsyncedNames = false;
        }
        List<Path> taken = List.copyOf(unsynced);
        unsynced.clear();
        return taken;
    }

    private void noteUnsynced(CtfDirectory ctf) throws IOException {
        unsynced.addAll(ctf.ownFiles());
        unsynced.add(ctf.path());
    }

    @Override
    public void close() throws IOException {
        try (trace) {
            finishStreams();
            metadata.discard();
            if (snapshot != null) {
                trace.discard(snapshot);
            }
            trace.freeReserve();
        }
    }

    /** Only the sender can have the service dump its state. So a chunk that is due may wait for that to end it. */
    private void addToChunks(int number, PartKind kind, boolean lacksStateDump) throws IOException {
        boolean isDue = streams == null || isDue(streams);
        boolean waits = isDue && lacksStateDump && !host.isOverLimit();
        chunkRequest = isDue && lacksStateDump ? OptionalInt.of(number) : OptionalInt.empty();
        if (last == null
                || streams == null
                || (number > lastPart && (kind == PartKind.NEW_CHUNK || (isDue && !waits)))) {
            beginChunk(number);
            lastPartMs = clock.millis();
        } else {
            Path received = last.path().resolve(CtfDirectory.RECEIVED);
            if (number > lastPart) {
                PrivateFiles.replace(received, Integer.toString(number));
            }
            if (waits) {
                // The old time keeps the chunk due, also for a later connection.
                Files.setLastModifiedTime(received, FileTime.fromMillis(lastPartMs));
            } else {
                lastPartMs = clock.millis();
            }
            if (metadata.moveTo(last.path())) {
                streams.countMetadata();
            }
            unsynced.addAll(List.of(last.metadata(), received, last.path()));
        }
        lastPart = number;
    }

    /** Periods are counted from the epoch, so that they need no state, and all hosts' chunks end together. */
    private boolean isDue(IncomingStreams chunk) {
        long periodMs = TimeUnit.NANOSECONDS.toMillis(host.limits.rotateNs());
        return chunk.bytes() > 0
                && (chunk.bytes() >= host.limits.rotateBytes()
                        || clock.millis() / periodMs != lastPartMs / periodMs
                        || host.excesses() != excessesSeen);
    }

    private void beginChunk(int part) throws IOException {
        CtfDirectory before = last;
        // Retention may have deleted all earlier chunks, whose numbers must not be reused.
        CtfDirectory chunk = trace.add(true, before == null ? part : before.number() + 1, draft -> {
            PrivateFiles.replace(draft.resolve(CtfDirectory.RECEIVED), Integer.toString(part));
            if (!metadata.moveTo(draft)) {
                if (before == null) {
                    throw new ProtocolException("a chunk came before its metadata");
                }
                Files.copy(before.metadata(), draft.resolve(TraceMetadata.FILE_NAME));
            }
        });
        last = chunk;
        finishStreams();
        noteUnsynced(chunk);
        hasUnsyncedNames = true;
        streams = new IncomingStreams(chunk, host, unsynced);
        host.trim();
        excessesSeen = host.excesses();
    }

    private void beginSnapshot(int number) throws IOException {
        CtfDirectory ctf = CtfDirectory.numbered(trace.path(), false, number);
        snapshot = ctf;
        Path draft = trace.draft(ctf);
        if (!metadata.moveTo(draft)) {
            throw new ProtocolException("a snapshot came without its metadata");
        }
        streams = new IncomingStreams(new CtfDirectory(draft, false, number), host, unsynced);
    }

    private void finishStreams() {
        if (streams != null) {
            streams.finish();
            streams = null;
        }
    }
}
