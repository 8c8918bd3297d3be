package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.WaitCoverage;
import dev.ringmark.format.IdRanges;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a trace can say about the waits of one process. */
final class KnownWaits {
    private final IdRanges platformThreads = new IdRanges();
    private @Nullable WaitCoverage latest;

    void add(WaitCoverage coverage) {
        latest = coverage;
        platformThreads.add(coverage.platformThreads());
    }

    /** False for a trace of a release that did not say. */
    boolean hasCoverage() {
        return latest != null;
    }

    List<String> unrecorded() {
        return latest == null ? List.of() : latest.unrecorded();
    }

    /** The kinds that cannot be seen because the thread is virtual. It holds only for a time that is covered. */
    List<String> unseenOn(long threadId) {
        return latest == null || platformThreads.contains(threadId) ? List.of() : latest.unseenOnVirtual();
    }
}
