package dev.ringmark.analysis.export;

import dev.ringmark.analysis.spans.RequestId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A thread's row in a viewer, which can only show slices that nest. Spans need not: they may overlap, or end on another
 * thread. Of two that conflict, the first to end gets the row. A span never nests with one of another request.
 *
 * <p>Two that start at the same time conflict too, since a viewer would take the one that is written first, which is the
 * inner, for the outer.
 */
final class Track {
    static final long NO_STATES = Long.MIN_VALUE;

    private static final int MAX_COVERED = 32;

    /** A span that is open on this track. Open spans form a linked list, the latest first. */
    static final class Opening {
        private final long startNs;
        private final long earliestNs;
        /** Its own, or else that of the span around it. */
        private final @Nullable RequestId request;

        private @Nullable Opening earlier;
        private @Nullable Opening later;
        private boolean listed = true;

        private Opening(long startNs, long earliestNs, @Nullable RequestId request) {
            this.request = request;
            this.startNs = startNs;
            this.earliestNs = earliestNs;
        }

        /**
         * A span's timing starts just before its beginning is stamped. Moves the start back as far as nesting allows.
         */
        long startNear(long timedFromNs) {
            return Math.min(startNs, Math.max(earliestNs, timedFromNs));
        }

        long startNs() {
            return startNs;
        }
    }

    /** How far the row of its states has been written. */
    long statesEndNs = NO_STATES;

    private final int pid;
    private final int tid;
    private @Nullable Opening latest;

    /** Starts and ends of the latest outermost slices, for spans that come without a beginning. Old ones are merged. */
    private long[] covered = new long[4];

    private int coveredSize;

    // The latest request to have a slice on the row, when that ended, and when the last of any other request did.
    private @Nullable RequestId placedRequest;
    private long placedEndNs = Long.MIN_VALUE;
    private long otherRequestEndNs = Long.MIN_VALUE;

    /** Nothing is known of its slices before {@code sinceNs}. */
    Track(int pid, int tid, long sinceNs) {
        this.pid = pid;
        this.tid = tid;
        cover(Long.MIN_VALUE, sinceNs);
    }

    int pid() {
        return pid;
    }

    int tid() {
        return tid;
    }

    Opening open(long startNs, @Nullable RequestId request) {
        long afterOuterNs = latest == null ? Long.MIN_VALUE : latest.startNs + 1;
        Opening opening = new Opening(
                startNs,
                Math.max(covered[coveredSize - 1], afterOuterNs),
                request != null || latest == null ? request : latest.request);
        if (!fitsInLatest(request)) {
            opening.listed = false;
            return opening;
        }
        opening.earlier = latest;
        if (latest != null) {
            latest.later = opening;
        }
        latest = opening;
        return opening;
    }

    /** Removes the span from the list, and returns whether it can still be placed on this row. */
    boolean release(Opening opening) {
        if (!opening.listed) {
            return false;
        }
        if (opening.earlier != null) {
            opening.earlier.later = opening.later;
        }
        if (opening.later != null) {
            opening.later.earlier = opening.earlier;
        } else {
            latest = opening.earlier;
        }
        opening.earlier = null;
        opening.later = null;
        opening.listed = false;
        return true;
    }

    /** Whether a span that ends now, and whose beginning was not seen, can have the row. */
    boolean isFreeFrom(long startNs, @Nullable RequestId request) {
        boolean holdsAnother = !RequestId.mayBeSame(request, placedRequest)
                ? placedEndNs > startNs
                : request != null && otherRequestEndNs > startNs;
        if (holdsAnother || !fitsInLatest(request)) {
            return false;
        }
        for (int i = 0; i < coveredSize; i += 2) {
            if (covered[i] == startNs || (covered[i] < startNs && startNs < covered[i + 1])) {
                return false;
            }
        }
        return true;
    }

    /** Gives the row to a span that ends now, and so denies it to those that began since and are still open. */
    void place(long startNs, long endNs, @Nullable RequestId request) {
        if (request != null) {
            otherRequestEndNs = request.equals(placedRequest) ? otherRequestEndNs : placedEndNs;
            placedRequest = request;
            placedEndNs = endNs;
        }
        while (latest != null && latest.startNs >= startNs) {
            release(latest);
        }
        cover(startNs, endNs);
    }

    private boolean fitsInLatest(@Nullable RequestId request) {
        return latest == null || RequestId.mayBeSame(latest.request, request);
    }

    private void cover(long startNs, long endNs) {
        while (coveredSize > 0 && covered[coveredSize - 2] >= startNs) {
            coveredSize -= 2;
        }
        if (coveredSize == 2 * MAX_COVERED) {
            coveredSize -= 2;
            System.arraycopy(covered, 3, covered, 1, coveredSize - 1);
        } else if (coveredSize == covered.length) {
            covered = Arrays.copyOf(covered, 2 * coveredSize);
        }
        covered[coveredSize++] = startNs;
        covered[coveredSize++] = endNs;
    }
}
