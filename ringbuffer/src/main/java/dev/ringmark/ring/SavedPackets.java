package dev.ringmark.ring;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a flight recorder's packets, which keep them for a snapshot that has to wait while writers go on
 * overwriting. They are in an unlinked file, so they take no heap, and a killed process leaves nothing behind.
 */
public final class SavedPackets implements AutoCloseable {
    private final Map<Integer, NavigableMap<Long, Saved>> byRing = new HashMap<>();
    private @Nullable FileChannel file;
    private long fileBytes;

    private record Saved(long position, int bytes, long firstTimeNs) {}

    private record Cut(int ring, RingCopier copier) {}

    /** Adds what was written since the last call. The file is created in that directory. */
    public void saveNew(RingFile rings, Path directory) throws IOException {
        List<Cut> cuts = new ArrayList<>();
        for (int ring = 0; ring < rings.ringsUsed(); ring++) {
            cuts.add(new Cut(ring, new RingCopier(rings, ring, this)));
        }
        // The newest first, so that writers that overtake the copy overwrite only the oldest events.
        cuts.sort(Comparator.comparingLong(cut -> -cut.copier().lastOpenedNs()));
        FileChannel out = file == null ? create(directory) : file;
        ByteBuffer room = ByteBuffer.allocate(RingPlan.MAX_PACKET_BYTES);
        for (Cut cut : cuts) {
            try {
                save(cut, room, out);
            } catch (DamagedRingException e) {
                // The snapshot reports it.
            }
        }
    }

    public boolean isEmpty() {
        return byRing.isEmpty();
    }

    /** Forgets the packets, and frees their space. */
    @Override
    public void close() {
        byRing.clear();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException closedAnyway) {
            // The descriptor is released in any case.
        }
        file = null;
        fileBytes = 0;
    }

    /** {@link Long#MAX_VALUE} if none of that ring's is saved. */
    long firstSequence(int ring) {
        NavigableMap<Long, Saved> packets = packetsOf(ring);
        return packets.isEmpty() ? Long.MAX_VALUE : packets.firstKey();
    }

    boolean has(int ring, long sequence) {
        return packetsOf(ring).containsKey(sequence);
    }

    /** @param nextInRingNs when the oldest later packet that the ring still holds was opened */
    @Nullable
    Packet load(int ring, long sequence, long nextInRingNs, ByteBuffer room) throws IOException {
        Saved saved = Objects.requireNonNull(packetsOf(ring).get(sequence));
        room.clear().limit(saved.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        while (room.hasRemaining()) {
            if (Objects.requireNonNull(file).read(room, saved.position() + room.position()) < 0) {
                throw new EOFException("the file of a snapshot's earlier packets is cut short");
            }
        }
        // A packet that was open has only a bound on its last time, which may lie past the start of a later packet.
        Map.Entry<Long, Saved> next = packetsOf(ring).higherEntry(sequence);
        long nextNs = next == null
                ? nextInRingNs
                : Math.min(nextInRingNs, next.getValue().firstTimeNs());
        room.putLong(PacketSlot.LAST_TIME_OFFSET, Math.min(nextNs, room.getLong(PacketSlot.LAST_TIME_OFFSET)));
        return PacketSlot.read(room, 0, saved.bytes(), sequence, room.getLong(PacketSlot.PROGRESS_OFFSET));
    }

    private void save(Cut cut, ByteBuffer room, FileChannel out) throws IOException {
        NavigableMap<Long, Saved> packets = byRing.computeIfAbsent(cut.ring(), ring -> new TreeMap<>());
        // The last one that was saved may have grown since.
        long first = Math.max(cut.copier().firstInRing(), packets.isEmpty() ? 0 : packets.lastKey());
        for (long sequence = first; sequence <= cut.copier().lastSequence(); sequence++) {
            Packet packet = cut.copier().copyFromRing(sequence, room);
            if (packet != null) {
                int bytes = PacketSlot.EVENTS_OFFSET + packet.eventBytes().remaining();
                PrivateFiles.writeFully(out, room.slice(0, bytes), fileBytes);
                packets.put(sequence, new Saved(fileBytes, bytes, packet.firstTimeNs()));
                fileBytes += bytes;
            }
        }
    }

    private NavigableMap<Long, Saved> packetsOf(int ring) {
        return byRing.getOrDefault(ring, Collections.emptyNavigableMap());
    }

    private FileChannel create(Path directory) throws IOException {
        Path path = directory.resolve(".packets-" + Platform.randomId());
        FileChannel created = PrivateFiles.create(path);
        file = created;
        Files.delete(path);
        return created;
    }
}
