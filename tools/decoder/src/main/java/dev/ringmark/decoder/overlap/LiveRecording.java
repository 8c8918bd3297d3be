package dev.ringmark.decoder.overlap;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a follower has given or skipped of one recording. It only moves forward, so one time for each ring is enough. */
final class LiveRecording {
    final RecordingLosses losses;

    private final Map<Long, RingWatermark> byRing = new HashMap<>();

    /** The last event that was skipped. It stands in for the rings whose streams are only in earlier chunks. */
    private long skippedUntilCycles = Long.MIN_VALUE;

    private @Nullable LiveSource skippedSource;

    LiveRecording() {
        RecordingCoverage nothing = new RecordingCoverage();
        losses = new RecordingLosses(nothing, new OverwriteCounter(nothing));
    }

    RingWatermark watermarkOf(long ring) {
        return byRing.computeIfAbsent(ring, first -> new RingWatermark(skippedUntilCycles, skippedSource));
    }

    void skip(EventRange range, LiveSource source) {
        RingWatermark watermark =
                byRing.computeIfAbsent(range.ring(), first -> new RingWatermark(Long.MIN_VALUE, null));
        range.last()
                .threads()
                .forEach(thread -> watermark.admits(source, range.last().cycles(), thread));
        if (range.last().cycles() > skippedUntilCycles) {
            skippedUntilCycles = range.last().cycles();
            skippedSource = source;
        }
    }
}
