package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.RunQueueWait;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SwitchCoverage;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.analysis.spans.SortedTimes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What the kernel and the sampler saw of one thread, from the start of its first call in a span to the end of its last. */
final class ThreadHistory {
    long fromNs = Long.MAX_VALUE;
    long toNs = Long.MIN_VALUE;

    private final List<Sample> samples = new ArrayList<>(0);
    private final List<RunQueueWait> queueWaits = new ArrayList<>(0);
    private long[] switchesNs = new long[0];
    private ThreadState[] states = new ThreadState[0];
    private int switches;
    private long coveredUpToNs = Long.MIN_VALUE;
    private boolean lacksSwitches;

    void include(long startNs, long endNs) {
        fromNs = Math.min(fromNs, startNs);
        toNs = Math.max(toNs, endNs);
    }

    boolean contains(long timeNs) {
        return fromNs <= timeNs && timeNs < toNs;
    }

    /** They may come in any order. */
    void add(Sample sample) {
        samples.add(firstSampleFrom(sample.timeNs()), sample);
    }

    void add(RunQueueWait wait) {
        if (wait.sinceNs() < toNs && wait.untilNs() > fromNs) {
            queueWaits.add(wait);
        }
    }

    /** In time order. */
    void add(long timeNs, ThreadState state) {
        if (switches == switchesNs.length) {
            switchesNs = Arrays.copyOf(switchesNs, 2 * switches + 4);
            states = Arrays.copyOf(states, switchesNs.length);
        }
        switchesNs[switches] = timeNs;
        states[switches++] = state;
    }

    void cover(SwitchCoverage coverage) {
        if (coverage.sinceNs() <= Math.max(fromNs, coveredUpToNs)) {
            coveredUpToNs = Math.max(coveredUpToNs, coverage.untilNs());
        }
    }

    void markSwitchesMissing() {
        lacksSwitches = true;
    }

    boolean hasStates() {
        return !lacksSwitches && coveredUpToNs >= toNs;
    }

    List<Sample> samplesIn(long startNs, long endNs) {
        return samples.subList(firstSampleFrom(startNs), firstSampleFrom(endNs));
    }

    /** Without its states, the least that the sums of its waits allow. */
    long preemptedNs(long startNs, long endNs) {
        if (hasStates()) {
            return timeIn(ThreadState.PREEMPTED, startNs, endNs);
        }
        double ns = 0;
        int first =
                SortedTimes.firstFrom(queueWaits.size(), i -> queueWaits.get(i).untilNs(), startNs);
        for (int i = first; i < queueWaits.size() && queueWaits.get(i).sinceNs() < endNs; i++) {
            RunQueueWait wait = queueWaits.get(i);
            long insideNs = Math.min(toNs, wait.untilNs()) - Math.max(fromNs, wait.sinceNs());
            long surelyInsideNs = wait.waitedNs() - (wait.untilNs() - wait.sinceNs() - insideNs);
            long askedNs = Math.min(endNs, wait.untilNs()) - Math.max(startNs, wait.sinceNs());
            if (surelyInsideNs > 0 && askedNs > 0) {
                ns += (double) askedNs * (double) surelyInsideNs / (double) insideNs;
            }
        }
        return Math.min(endNs - startNs, (long) ns);
    }

    /** 0 without its states. */
    long blockedNs(long startNs, long endNs) {
        return hasStates() ? timeIn(ThreadState.BLOCKED, startNs, endNs) : 0;
    }

    /** Up to its first switch it is running, since it wrote the beginning of a call. */
    private long timeIn(ThreadState state, long startNs, long endNs) {
        long ns = 0;
        int first = Math.max(0, SortedTimes.firstFrom(switches, i -> switchesNs[i], startNs) - 1);
        for (int i = first; i < switches && switchesNs[i] < endNs; i++) {
            if (states[i] == state) {
                long nextNs = i + 1 < switches ? switchesNs[i + 1] : endNs;
                ns += Math.max(0, Math.min(endNs, nextNs) - Math.max(startNs, switchesNs[i]));
            }
        }
        return ns;
    }

    private int firstSampleFrom(long timeNs) {
        return SortedTimes.firstFrom(samples.size(), i -> samples.get(i).timeNs(), timeNs);
    }
}
