package dev.ringmark.relay.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.TraceDirectoryView;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Digests;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.PartKind;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.rundir.RecordingDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends one trace of a spool, and deletes what the relay has acknowledged. It holds no essential state: a new instance
 * sends again what is still there, and the relay skips what it already has.
 */
final class SpooledTrace {
    /** Connects when it is first asked. */
    interface Connector {
        RelayConnection connection() throws IOException;
    }

    private final Path path;
    private final Spool spool;
    private final @Nullable RecordingDirectory rings;
    private final Consumer<String> problems;
    private int sentParts;
    private @Nullable SpooledPart part;

    /** The connection on which the current part was announced; the next field is the one that has the metadata. */
    private @Nullable RelayConnection told;

    private @Nullable RelayConnection withMetadata;
    private List<Object> metadataVersion = List.of();
    private byte[] metadataDigest = {};
    private boolean endSent;
    private OptionalLong deliveredNs = OptionalLong.empty();

    /** {@code rings} is null if they are gone. */
    SpooledTrace(Path path, Spool spool, @Nullable RecordingDirectory rings, Consumer<String> problems) {
        this.path = path;
        this.spool = spool;
        this.rings = rings;
        this.problems = problems;
    }

    void sendNews(Connector connector) throws IOException {
        if (endSent) {
            return;
        }
        TraceDirectoryView place = new TraceDirectoryView(path);
        // While there are rings a consumer may come back, and it goes on from the last part.
        boolean ended = (rings == null || !rings.exists()) && !place.isLocked();
        List<CtfDirectory> ctfDirectories = CtfDirectory.listIn(path);
        for (int i = 0; i < ctfDirectories.size(); i++) {
            CtfDirectory ctf = ctfDirectories.get(i);
            if (ctf.number() > sentParts && Files.exists(ctf.metadata())) {
                send(ctf, ended || !ctf.isChunk() || i < ctfDirectories.size() - 1, connector);
            }
        }
        if (ended) {
            RelayConnection connection = select(connector);
            String summary = place.summary();
            connection.next().putText(summary == null ? "" : summary.replaceFirst(" for the relay at \\S+$", ""));
            connection.send(FrameType.END, 0);
            endSent = true;
            connection.afterAcknowledgement(() -> deliveredNs = OptionalLong.of(System.nanoTime()));
        }
    }

    /** Deletes it, if the relay has had all of it for that long. */
    boolean removeIfDelivered(Duration linger) throws IOException {
        if (deliveredNs.isEmpty() || System.nanoTime() - deliveredNs.getAsLong() < linger.toNanos()) {
            return false;
        }
        Path aside = PrivateFiles.draftOf(path);
        PrivateFiles.deleteTree(aside);
        Files.move(path, aside, StandardCopyOption.ATOMIC_MOVE);
        PrivateFiles.deleteTree(aside);
        return true;
    }

    private void send(CtfDirectory ctf, boolean finished, Connector connector) throws IOException {
        boolean fresh = part == null || part.ctf.number() != ctf.number();
        if (part == null || fresh) {
            part = new SpooledPart(ctf);
            told = null;
        }
        SpooledPart current = part;
        // Before the metadata is read, which then declares every event that is sent.
        Map<Path, Long> news = current.news();
        if (!news.isEmpty() || (fresh && current.kind != PartKind.SAME_CHUNK)) {
            RelayConnection connection = select(connector);
            announce(current, connection);
            for (Map.Entry<Path, Long> stream : news.entrySet()) {
                if (!current.send(stream.getKey(), stream.getValue(), connection) && finished) {
                    problems.accept(
                            stream.getKey() + " ends in something other than a whole packet, which is not sent");
                }
            }
            if (!ctf.isChunk()) {
                connection.next();
                connection.send(FrameType.SEAL, 0);
            }
        }
        if (finished) {
            sentParts = ctf.number();
            connector.connection().afterAcknowledgement(() -> release(ctf.number()));
        }
    }

    private RelayConnection select(Connector connector) throws IOException {
        RelayConnection connection = connector.connection();
        connection.select(path.getFileName().toString());
        return connection;
    }

    private void announce(SpooledPart current, RelayConnection connection) throws IOException {
        BasicFileAttributes file = Files.readAttributes(current.ctf.metadata(), BasicFileAttributes.class);
        List<Object> version = List.of(file.size(), file.lastModifiedTime());
        if (connection.equals(told) && version.equals(metadataVersion)) {
            return;
        }
        byte[] metadata = corrected(current.ctf, connection.clock()).getBytes(UTF_8);
        byte[] digest = Digests.sha256(metadata);
        if (!connection.equals(withMetadata) || !Arrays.equals(digest, metadataDigest)) {
            sendMetadata(metadata, connection);
        }
        connection
                .next()
                .putInt(current.ctf.number())
                .putByte(current.kind.code)
                .putByte(current.lacksStateDump ? 1 : 0)
                .putByte(current.ctf.isChunk() && spool.isFillingUp() ? 1 : 0);
        connection.send(FrameType.PART, 0);
        told = connection;
        withMetadata = connection;
        metadataVersion = version;
        metadataDigest = digest;
    }

    private String corrected(CtfDirectory ctf, RelayClock clock) throws IOException {
        try {
            String text = Files.readString(ctf.metadata());
            return (ctf.isChunk() ? ClockCorrection.kept(path, text, clock) : ClockCorrection.measure(text, clock))
                    .applyTo(text);
        } catch (IOException e) {
            throw new RefusedException(ctf.path() + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static void sendMetadata(byte[] metadata, RelayConnection connection) throws IOException {
        for (int sent = 0; sent < metadata.length; ) {
            FramePayload payload = connection.next().putInt(metadata.length);
            ByteBuffer room = payload.room();
            int length = Math.min(room.capacity(), metadata.length - sent);
            room.put(metadata, sent, length);
            payload.filled(length);
            connection.send(FrameType.METADATA, length);
            sent += length;
        }
    }

    /** The last directory stays, empty, so that the next snapshot gets the next number. */
    private void release(int upTo) throws IOException {
        List<CtfDirectory> ctfDirectories = CtfDirectory.listIn(path);
        for (int i = 0; i < ctfDirectories.size() && ctfDirectories.get(i).number() <= upTo; i++) {
            Path metadata = ctfDirectories.get(i).metadata();
            // The metadata first, so that what a kill leaves behind is not sent as a part.
            delete(metadata);
            for (Path file : PrivateFiles.list(ctfDirectories.get(i).path())) {
                delete(file);
            }
            if (i < ctfDirectories.size() - 1) {
                Files.deleteIfExists(ctfDirectories.get(i).path());
            }
        }
    }

    private void delete(Path file) throws IOException {
        long bytes = file.toFile().length();
        Files.deleteIfExists(file);
        spool.freed(bytes);
    }
}
