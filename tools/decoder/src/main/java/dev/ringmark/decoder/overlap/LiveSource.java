package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.layout.TraceIdentity;
import dev.ringmark.decoder.streams.DecodingContext;
import dev.ringmark.decoder.streams.PacketReader;
import dev.ringmark.decoder.streams.RepeatFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One source of a followed recording's events: a snapshot, a cut, or the chunks in one directory. */
public final class LiveSource {
    private final LiveRecording recording;
    private final Provenance provenance;

    LiveSource(LiveRecording recording, Provenance provenance) {
        this.recording = recording;
        this.provenance = provenance;
    }

    /** Takes note of a stream file that was there before the follower, whose packets have all been passed. */
    public void skipped(DecodingContext decoding, PacketReader packets) {
        Loss total = packets.lossSoFar();
        if (total != null) {
            LossRange upToNow = LossRange.of(total, offsetOf(packets));
            if (!upToNow.isOverwrite()) {
                recording.losses.admit(
                        new LossRange(upToNow.cause(), Long.MIN_VALUE, upToNow.toCycles(), total.events()));
            }
            return;
        }
        EventRange range = new TraceSurvey(decoding, packets.trace, List.of(packets.file)).rangeOf(packets.file);
        if (range != null) {
            recording.skip(range, this);
        }
    }

    /** For a stream that is at a packet. */
    public RepeatFilter filterFor(PacketReader packets) {
        RingWatermark watermark = packets.layout().onlyCounts ? null : recording.watermarkOf(packets.streamInstance());
        long offsetNs = offsetOf(packets);
        return new RepeatFilter() {
            @Override
            public boolean admits(long cycles, long threadId) {
                return watermark == null || watermark.admits(LiveSource.this, cycles, threadId);
            }

            @Override
            public boolean admitsRest() {
                return provenance.complete;
            }

            @Override
            public @Nullable Loss admit(Loss loss) {
                return recording.losses.admit(loss, provenance, offsetNs);
            }
        };
    }

    /** Each chunk may have its own. */
    private static long offsetOf(PacketReader packets) {
        TraceIdentity identity = packets.trace.identity;
        return identity == null ? 0 : identity.offsetNs();
    }
}
