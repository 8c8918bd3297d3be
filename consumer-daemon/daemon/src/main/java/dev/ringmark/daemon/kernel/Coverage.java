package dev.ringmark.daemon.kernel;

import dev.ringmark.format.IdRanges;
import java.util.List;

/** Writes the events that say of which threads and times a trace has every switch. Not thread-safe. */
final class Coverage {
    private static final int MAX_RESERVE_BYTES = 32 << 10;

    private final ThreadTable threads;
    private long sinceNs;
    private long lastBytes;
    private long lastChanges;

    Coverage(ThreadTable threads, long sinceNs) {
        this.threads = threads;
        this.sinceNs = sinceNs;
    }

    /** The room that the next {@link #write} is likely to need. */
    int reserveBytes() {
        long bytes = lastBytes + (threads.changes() - lastChanges) * IdRanges.MAX_RANGE_CHARS;
        return KernelEventWriter.MAX_COVERAGE_BYTES + (int) Math.min(MAX_RESERVE_BYTES, bytes);
    }

    /** Whether a thread was identified late, as when it was preempted while it logged its id. It counts from the next write on. */
    boolean omitsIdentifiedThread() {
        return threads.allIdentifiedFromNs() > sinceNs;
    }

    /** Leaves out the time from the last {@link #write} up to then. */
    void skipTo(long timeNs) {
        sinceNs = Math.max(sinceNs, timeNs);
    }

    /** Call it once every switch up to that time is written. Returns false if the ring had no room. */
    boolean write(KernelEventWriter out, long untilNs) {
        if (untilNs <= sinceNs) {
            return true;
        }
        List<String> texts = IdRanges.format(threads.all().stream()
                .filter(thread -> thread.javaId != 0)
                .filter(thread -> Math.max(thread.followedFromNs, thread.identifiedFromNs) <= sinceNs)
                .mapToLong(thread -> thread.javaId));
        lastChanges = threads.changes();
        lastBytes = 0;
        for (String text : texts) {
            // After a part of them, the next call repeats that part, which is still true.
            if (!out.putCoverage(sinceNs, untilNs, text)) {
                return false;
            }
            lastBytes += KernelEventWriter.MAX_COVERAGE_BYTES + text.length();
        }
        sinceNs = untilNs;
        return true;
    }
}
