package dev.ringmark.relay.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.consumer.output.Piece;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.TracePlace;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Digests;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.PartKind;
import dev.ringmark.relay.protocol.Payload;
import dev.ringmark.relay.protocol.Refusal;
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
 * Sends one trace of a spool, and deletes what the relay has acknowledged. It remembers nothing that matters: a new one
 * sends again what is still there, and the relay passes over what it has.
 */
final class SpooledTrace {
    /** Connects when it is first asked. */
    interface Connector {
        Uplink uplink() throws IOException;
    }

    private final Path path;
    private final Spool spool;
    private final @Nullable RecordingDirectory rings;
    private final Consumer<String> problems;
    private int sentParts;
    private @Nullable SpooledPart part;

    /** The connection that has been told of the part, and the metadata that the last one has. */
    private @Nullable Uplink told;

    private @Nullable Uplink withMetadata;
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
        TracePlace place = new TracePlace(path);
        // While there are rings a consumer may come back, and it goes on from the last part.
        boolean ended = (rings == null || !rings.exists()) && !place.isLocked();
        List<Piece> pieces = Piece.listIn(path);
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            if (piece.number() > sentParts && Files.exists(piece.metadata())) {
                send(piece, ended || !piece.isChunk() || i < pieces.size() - 1, connector);
            }
        }
        if (ended) {
            Uplink uplink = select(connector);
            String summary = place.summary();
            uplink.next().putText(summary == null ? "" : summary.replaceFirst(" for the relay at \\S+$", ""));
            uplink.send(FrameType.END, 0);
            endSent = true;
            uplink.afterAcknowledgement(() -> deliveredNs = OptionalLong.of(System.nanoTime()));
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

    private void send(Piece piece, boolean finished, Connector connector) throws IOException {
        boolean fresh = part == null || part.piece.number() != piece.number();
        if (part == null || fresh) {
            part = new SpooledPart(piece);
            told = null;
        }
        SpooledPart current = part;
        // Before the metadata is read, which then declares every event that is sent.
        Map<Path, Long> news = current.news();
        if (!news.isEmpty() || (fresh && current.kind != PartKind.SAME_CHUNK)) {
            Uplink uplink = select(connector);
            announce(current, uplink);
            for (Map.Entry<Path, Long> stream : news.entrySet()) {
                if (!current.send(stream.getKey(), stream.getValue(), uplink) && finished) {
                    problems.accept(
                            stream.getKey() + " ends in something other than a whole packet, which is not sent");
                }
            }
            if (!piece.isChunk()) {
                uplink.next();
                uplink.send(FrameType.SEAL, 0);
            }
        }
        if (finished) {
            sentParts = piece.number();
            connector.uplink().afterAcknowledgement(() -> release(piece.number()));
        }
    }

    private Uplink select(Connector connector) throws IOException {
        Uplink uplink = connector.uplink();
        uplink.select(path.getFileName().toString());
        return uplink;
    }

    private void announce(SpooledPart current, Uplink uplink) throws IOException {
        BasicFileAttributes file = Files.readAttributes(current.piece.metadata(), BasicFileAttributes.class);
        List<Object> version = List.of(file.size(), file.lastModifiedTime());
        if (uplink.equals(told) && version.equals(metadataVersion)) {
            return;
        }
        byte[] metadata = corrected(current.piece, uplink.clock()).getBytes(UTF_8);
        byte[] digest = Digests.sha256(metadata);
        if (!uplink.equals(withMetadata) || !Arrays.equals(digest, metadataDigest)) {
            sendMetadata(metadata, uplink);
        }
        uplink.next().putInt(current.piece.number()).putByte(current.kind.code);
        uplink.send(FrameType.PART, 0);
        told = uplink;
        withMetadata = uplink;
        metadataVersion = version;
        metadataDigest = digest;
    }

    private String corrected(Piece piece, RelayClock clock) throws IOException {
        try {
            String text = Files.readString(piece.metadata());
            return (piece.isChunk() ? ClockCorrection.kept(path, text, clock) : ClockCorrection.measure(text, clock))
                    .applyTo(text);
        } catch (IOException e) {
            throw new Refusal(piece.path() + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static void sendMetadata(byte[] metadata, Uplink uplink) throws IOException {
        for (int sent = 0; sent < metadata.length; ) {
            Payload payload = uplink.next().putInt(metadata.length);
            ByteBuffer room = payload.room();
            int length = Math.min(room.capacity(), metadata.length - sent);
            room.put(metadata, sent, length);
            payload.filled(length);
            uplink.send(FrameType.METADATA, length);
            sent += length;
        }
    }

    /** The last directory stays, empty, so that the next snapshot gets the next number. */
    private void release(int upTo) throws IOException {
        List<Piece> pieces = Piece.listIn(path);
        for (int i = 0; i < pieces.size() && pieces.get(i).number() <= upTo; i++) {
            Path metadata = pieces.get(i).metadata();
            // First, so that what a kill leaves is not sent as a part.
            delete(metadata);
            for (Path file : PrivateFiles.list(pieces.get(i).path())) {
                delete(file);
            }
            if (i < pieces.size() - 1) {
                Files.deleteIfExists(pieces.get(i).path());
            }
        }
    }

    private void delete(Path file) throws IOException {
        long bytes = file.toFile().length();
        Files.deleteIfExists(file);
        spool.freed(bytes);
    }
}
