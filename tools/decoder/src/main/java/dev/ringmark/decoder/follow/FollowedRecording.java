package dev.ringmark.decoder.follow;

import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.overlap.LiveSource;
import dev.ringmark.decoder.streams.DecodingContext;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The traces in one directory that share a uuid: chunks, which continue each other's streams. */
final class FollowedRecording {
    private final DecodingContext decoding;
    private final boolean fromItsStart;
    private final Map<Path, FollowedStream> streamsByName = new HashMap<>();

    /** Null unless Ringmark writes it. */
    final @Nullable LiveSource source;

    /** The only chunk that can still grow. */
    WatchedDirectory latest;

    /** How far its writer's clock has been seen to be ahead of the reader's. */
    long leadNs;

    FollowedRecording(
            WatchedDirectory first, DecodingContext decoding, boolean fromItsStart, @Nullable LiveSource source) {
        this.source = source;
        latest = first;
        this.decoding = decoding;
        this.fromItsStart = fromItsStart;
    }

    FollowedStream grow(StreamFile file, TraceLayout layout) {
        FollowedStream stream = streamsByName.computeIfAbsent(
                file.path().getFileName(), name -> new FollowedStream(this, decoding, fromItsStart));
        stream.grow(file, layout);
        return stream;
    }

    void forgetStreams() {
        streamsByName.clear();
    }

    void skipToPresent() {
        streamsByName.values().forEach(FollowedStream::skipToPresent);
    }
}
