package dev.ringmark.decoder.follow;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.PacketReader;
import dev.ringmark.decoder.streams.StreamPosition;
import dev.ringmark.decoder.streams.StreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One stream of a running recording, through the files that it has in one chunk after another. */
final class FollowedStream {
    /** How much of a file's end is searched for its last packet: several of Ringmark's largest packets. */
    private static final long TAIL_BYTES = 256 << 10;

    private record Growth(StreamFile file, TraceLayout layout) {}

    final FollowedRecording recording;

    private final DecodingContext decoding;
    private final StreamPosition place = new StreamPosition(true);
    private final Deque<Growth> unread = new ArrayDeque<>(2);
    private @Nullable Path file;

    FollowedStream(FollowedRecording recording, DecodingContext decoding, boolean fromItsStart) {
        this.recording = recording;
        this.decoding = decoding;
        place.counted = fromItsStart;
    }

    /** Files come in the order of their chunks. The layout must have been read after the size. */
    void grow(StreamFile grown, TraceLayout layout) {
        if (!unread.isEmpty() && unread.getLast().file().path().equals(grown.path())) {
            unread.removeLast();
        }
        unread.add(new Growth(grown, layout));
    }

    /** Skips the existing data, but reads the totals and the sequence number of the last packet. */
    void skipToPresent() {
        while (!unread.isEmpty()) {
            Growth growth = unread.remove();
            enter(growth.file().path());
            // Without a uuid to check, a match found by searching may not be a real packet.
            if (growth.layout().uuid != null && growth.file().bytes() > TAIL_BYTES) {
                place.nextStart = (growth.file().bytes() - TAIL_BYTES) * Byte.SIZE;
                place.needsResync = true;
            }
            PacketReader packets = decoding.peekPackets(growth.file(), growth.layout(), place);
            packets.skipAll();
            if (recording.source != null) {
                recording.source.skipped(decoding, packets);
            }
        }
        place.missedPackets = 0;
    }

    /**
     * A reader that is at the next event or loss, or null if there is none yet. The previous reader must have ended.
     */
    @Nullable
    StreamReader resume(long rank) {
        while (!unread.isEmpty()) {
            Growth growth = unread.remove();
            enter(growth.file().path());
            decoding.expect(1);
            StreamReader reader = decoding.read(growth.file(), growth.layout(), place, rank, this::report);
            if (reader.advance()) {
                reader.dropRepeats(recording.source == null ? null : recording.source.filterFor(reader.packets));
                return reader;
            }
        }
        return null;
    }

    /** The packets missed since the last call. */
    long takeMissedPackets() {
        long missed = place.missedPackets;
        place.missedPackets = 0;
        return missed;
    }

    private void enter(Path next) {
        if (!next.equals(file)) {
            file = next;
            place.enterFile();
        }
    }

    private void report(Damage damage) {
        if (Files.exists(damage.file())) {
            decoding.damage.accept(damage);
        } else if (place.nextSequence > 0) {
            // Retention deleted the file first. The next packet's number, if one comes, shows how many more were
            // missed.
            place.missedPackets++;
            place.nextSequence++;
        }
    }
}
