package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.stats.TraceStats.ThreadCount;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts events by thread, for the first threads only: a service may start millions of virtual ones. */
final class ThreadCounter {
    private static final int TABLE_SIZE = Integer.highestOneBit(TraceStats.MAX_THREADS) * 4;

    private static final class Entry {
        final TracedProcess process;
        final long id;

        @Nullable
        String name;

        long events;
        long bytes;

        Entry(TracedProcess process, long id) {
            this.process = process;
            this.id = id;
        }

        boolean is(TracedProcess otherProcess, long otherId) {
            return id == otherId && process.index() == otherProcess.index();
        }
    }

    /** Open addressing, so that counting an event boxes nothing. */
    private final @Nullable Entry[] table = new Entry[TABLE_SIZE];

    private final List<Entry> entries = new ArrayList<>();
    private long uncountedEvents;

    /** A thread mostly writes several events in a row. */
    private @Nullable Entry latest;

    /** Returns false for a thread past the limit. */
    boolean add(TracedProcess process, long id, @Nullable String name, int events, long bytes) {
        Entry entry = latest;
        if (entry == null || !entry.is(process, id)) {
            entry = find(process, id);
            if (entry == null) {
                uncountedEvents += events;
                return false;
            }
            latest = entry;
        }
        entry.events += events;
        entry.bytes += bytes;
        if (name != null && !name.equals(entry.name)) {
            entry.name = name;
        }
        return true;
    }

    /** In the order of each thread's first event, under its last name. */
    List<ThreadCount> counts() {
        List<ThreadCount> counts = new ArrayList<>();
        for (Entry entry : entries) {
            counts.add(new ThreadCount(
                    entry.process, entry.id, Labels.thread(entry.id, entry.name), entry.events, entry.bytes));
        }
        return counts;
    }

    long uncountedEvents() {
        return uncountedEvents;
    }

    /** Adds a new thread, unless it is past the limit. */
    private @Nullable Entry find(TracedProcess process, long id) {
        long key = id + ((long) process.index() << 24);
        int index = (int) ((key * 0x9E3779B97F4A7C15L) >>> 40) & (TABLE_SIZE - 1);
        Entry entry = table[index];
        while (entry != null && !entry.is(process, id)) {
            index = (index + 1) & (TABLE_SIZE - 1);
            entry = table[index];
        }
        if (entry == null && entries.size() < TraceStats.MAX_THREADS) {
            entry = new Entry(process, id);
            table[index] = entry;
            entries.add(entry);
        }
        return entry;
    }
}
