package dev.ringmark.decoder;

import dev.ringmark.decoder.files.TraceFinder;
import dev.ringmark.decoder.follow.FollowedStreams;
import dev.ringmark.decoder.follow.WatchedTree;
import dev.ringmark.decoder.streams.DecodingContext;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Reads traces while they are being written, new chunks and new processes included. Its cursor stops at the end of the
 * data found so far, and continues after the next {@link #poll}. Of a new snapshot, copy or cut it gives only what
 * is later than all that it has given or skipped of that ring. Not thread-safe.
 */
public final class TraceFollower implements AutoCloseable {
    private final FollowedStreams streams;
    private final WatchedTree tree;
    private final EventCursor cursor;

    private TraceFollower(List<Path> directories, LongSupplier clock, Consumer<Damage> damage) throws TraceException {
        for (Path directory : directories) {
            TraceFinder.checkDirectory(directory);
        }
        DecodingContext decoding = new DecodingContext(damage, FileMapper.NONE);
        streams = new FollowedStreams(decoding, clock);
        tree = new WatchedTree(directories, decoding, streams);
        cursor = new EventCursor(decoding, streams);
        tree.look();
        tree.skipToPresent();
    }

    /**
     * Skips what the directories hold now, which may be nothing.
     *
     * @param clock gives nanoseconds since 1970, and never goes back
     * @throws TraceException if a directory is missing
     */
    public static TraceFollower open(List<Path> directories, LongSupplier clock, Consumer<Damage> damage)
            throws TraceException {
        return new TraceFollower(directories, clock, damage);
    }

    public EventCursor cursor() {
        return cursor;
    }

    /**
     * Looks for new data, and lets the cursor advance through the events before {@code untilNs}. Later events are held
     * back, to be merged with data that arrives meanwhile. An event that arrives after its time has passed comes out of
     * order.
     */
    public void poll(long untilNs) {
        cursor.leave();
        tree.look();
        streams.release(untilNs);
    }

    /** A lower bound on the packets that were deleted before they could be read, or never reached their stream. */
    public long missedPackets() {
        return streams.missedPackets();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
