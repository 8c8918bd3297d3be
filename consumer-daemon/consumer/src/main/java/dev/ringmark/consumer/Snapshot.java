package dev.ringmark.consumer;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.consumer.output.DiskFloor;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.DamagedRingException;
import dev.ringmark.ring.Packet;
import dev.ringmark.ring.RingCopier;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.SavedPackets;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One copy of what a flight recorder's rings hold, as a trace of its own. It blocks no writer. */
final class Snapshot {
    private final RecordingFiles recording;
    private final UUID traceId = Platform.randomId();
    private final PacketWriter out;
    private final List<Cut> cuts = new ArrayList<>();
    private final Map<LossCause, Long> losses = new EnumMap<>(LossCause.class);
    private final long lastLossNs;
    private long events;

    /** From this time on nothing was overwritten. */
    private long completeFromNs;

    private @Nullable String damage;

    /** One ring's end position. Sorts newest first. */
    private record Cut(int ring, RingCopier copier) implements Comparable<Cut> {
        @Override
        public int compareTo(Cut other) {
            return Long.compare(other.copier.lastOpenedNs(), copier.lastOpenedNs());
        }
    }

    /** Notes where each ring ends now, which takes microseconds. */
    Snapshot(RecordingFiles recording, SavedPackets saved) {
        this.recording = recording;
        out = PacketWriter.of(traceId, recording.info().origin());
        RingFile rings = recording.rings();
        for (int ring = 0; ring < rings.ringsUsed(); ring++) {
            cuts.add(new Cut(ring, new RingCopier(rings, ring, saved)));
        }
        for (LossCause cause : LossCause.values()) {
            losses.put(cause, rings.losses().total(cause));
        }
        lastLossNs = rings.losses().lastLossNs();
    }

    /** Copies the newest rings first, so that writers that overtake the copy overwrite only the oldest events. */
    void writeTo(Path directory, MetadataUpdater metadataUpdater, SnapshotCause why) throws IOException {
        DiskFloor floor =
                new DiskFloor(directory, recording.info().options().storage().minFree());
        Collections.sort(cuts);
        ByteBuffer room = ByteBuffer.allocate(RingPlan.MAX_PACKET_BYTES);
        for (Cut cut : cuts) {
            copy(cut, room, new StreamFile(directory.resolve(CtfDirectory.ringStream(cut.ring()))), floor);
        }
        for (LossCause cause : LossCause.values()) {
            LossStream stream = new LossStream(cause, out, recording.rings().startTimeNs());
            long total = losses.getOrDefault(cause, 0L);
            if (total > 0) {
                StreamFile file = new StreamFile(directory.resolve(CtfDirectory.lossStream(cause)));
                stream.write(total, cause == LossCause.OVERWRITTEN ? completeFromNs : lastLossNs, file);
            }
        }
        metadataUpdater.update();
        PrivateFiles.replace(directory.resolve(TraceMetadata.FILE_NAME), why.addTo(metadataUpdater.textFor(traceId)));
    }

    /** What was wrong with a ring, or null. */
    @Nullable
    String damage() {
        return damage;
    }

    Summary summary(Path directory, long bytes, KnownTypes types) {
        return new Summary(directory, events, losses, bytes, types, damage == null);
    }

    private void copy(Cut cut, ByteBuffer room, StreamFile file, DiskFloor floor) throws IOException {
        RingCopier ring = cut.copier();
        long copied = 0;
        long packets = 0;
        long previousNs = 0;
        long gapEndNs = ring.lastOpenedNs();
        LossCause missing = LossCause.OVERWRITTEN;
        try {
            boolean afterGap = true;
            for (long sequence = ring.firstSequence(); sequence <= ring.lastSequence(); sequence++) {
                Packet packet = ring.copy(sequence, room);
                if (packet != null) {
                    out.checkTimes(packet, previousNs);
                    // Packets are renumbered without gaps, since the loss stream counts what is missing.
                    floor.check();
                    floor.count(out.write(List.of(packet), cut.ring(), packets++, file));
                    copied += packet.events();
                    previousNs = packet.lastTimeNs();
                    gapEndNs = afterGap ? packet.firstTimeNs() : gapEndNs;
                }
                afterGap = packet == null;
            }
        } catch (DamagedRingException e) {
            damage = "ring " + cut.ring() + " in " + recording.path() + " is damaged: " + e.getMessage();
            missing = LossCause.NOT_WRITTEN;
        }
        events += copied;
        if (ring.events() > copied) {
            losses.put(missing, losses.getOrDefault(missing, 0L) + ring.events() - copied);
            completeFromNs = Math.max(completeFromNs, gapEndNs);
        }
    }
}
