package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.Sample;
import java.util.ArrayList;
import java.util.List;

/** The CPU samples in one operation's own time, and how much of that time they can speak for. */
final class SampledTime {
    /**
     * A sampler that is behind skips a thread now and then. In a longer gap, the thread may have been in native code or
     * in a wait that was not recorded.
     */
    private static final int MAX_GAP_PERIODS = 5;

    final List<Sample> samples = new ArrayList<>(0);
    private long sampledNs;
    private long gapNs;

    void pass(long ownNs) {
        gapNs += ownNs;
    }

    void add(Sample sample) {
        samples.add(sample);
        sampledNs = sampledNs();
        gapNs = 0;
    }

    long sampledNs() {
        return samples.isEmpty()
                ? 0
                : sampledNs
                        + Math.min(
                                gapNs,
                                MAX_GAP_PERIODS
                                        * Math.min(
                                                samples.get(samples.size() - 1).weight(), Integer.MAX_VALUE));
    }
}
