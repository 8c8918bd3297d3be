package dev.ringmark.decoder.overlap;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The events, losses and snapshots of one recording that some traces hold. */
final class RecordingCoverage {
    /** See {@link Provenance#clockKey}. */
    final Set<String> clockKeys = new TreeSet<>();

    final EventRanges events = new EventRanges();
    final List<LossRange> losses = new ArrayList<>();
    final List<OverwriteCounter.Counted> snapshots = new ArrayList<>();
}
