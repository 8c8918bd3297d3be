package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.WaitCoverage;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a trace can say about the waits of one process. */
final class KnownWaits {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    /** Ranges of ids, from the first to the last. */
    private final TreeMap<Long, Long> platformThreads = new TreeMap<>();

    private @Nullable WaitCoverage latest;

    void add(WaitCoverage coverage) {
        latest = coverage;
        RANGE.matcher(coverage.platformThreads())
                .results()
                .forEach(range -> addPlatformThreads(
                        Long.parseLong(range.group(1)), Long.parseLong(range.group(range.group(2) == null ? 1 : 2))));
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
        Map.Entry<Long, Long> range = platformThreads.floorEntry(threadId);
        return latest == null || (range != null && range.getValue() >= threadId) ? List.of() : latest.unseenOnVirtual();
    }

    private void addPlatformThreads(long first, long last) {
        Map.Entry<Long, Long> before = platformThreads.floorEntry(first);
        long from = before != null && before.getValue() >= first - 1 ? before.getKey() : first;
        SortedMap<Long, Long> joined = platformThreads.subMap(from, Math.max(from, last + 1));
        long to = joined.values().stream().reduce(last, Math::max);
        joined.clear();
        platformThreads.put(from, to);
    }
}
