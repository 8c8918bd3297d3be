package dev.ringmark.recorder.writer;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.format.LossCause;
import dev.ringmark.options.EventOptions;
import dev.ringmark.options.Rates;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Samples the events of one type, and then limits their rate in fixed windows. It is wait-free. */
public final class Throttle {
    private static final long COUNT_MASK = 0xFFFF_FFFFL;

    private final boolean samples;

    /** Of the 63-bit random numbers, those below this are kept. */
    private final long keptBelow;

    private final boolean byRequest;
    private final Rates.Limit limit;

    /** The window's number in the high 32 bits, and its event count in the low. */
    private final AtomicLong period = new AtomicLong();

    private final long startNs = System.nanoTime();

    private Throttle(double share, boolean byRequest, Rates.Limit limit) {
        samples = share < 1;
        keptBelow = (long) (share * Long.MAX_VALUE);
        this.byRequest = byRequest;
        this.limit = limit;
    }

    /** Returns null if the recording neither samples nor rate-limits that name. */
    public static @Nullable Throttle of(EventOptions options, String name) {
        double share = options.shares().lastFor(name, 1.0);
        Rates.Limit limit = options.limits().lastFor(name, Rates.Limit.NONE);
        return share < 1 || limit.events() > 0 ? new Throttle(share, options.withTraceId(), limit) : null;
    }

    /**
     * Why the next event is skipped, or null if it is kept.
     *
     * @param traceId null for the current thread's
     */
    @Nullable
    LossCause skip(@Nullable TraceId traceId) {
        if (samples && draw(traceId) >>> 1 >= keptBelow) {
            return LossCause.SAMPLED_OUT;
        }
        return limit.events() > 0 && !isWithinLimit() ? LossCause.RATE_LIMITED : null;
    }

    /** Hashes the trace id if there is one, so that every service keeps or drops a request's events together. */
    private long draw(@Nullable TraceId given) {
        TraceId id = !byRequest ? TraceId.NONE : given == null ? RequestContext.current() : given;
        if ((id.high() | id.low()) == 0) {
            return ThreadLocalRandom.current().nextLong();
        }
        long mixed = (id.high() * 0x9E3779B97F4A7C15L + id.low()) * 0xBF58476D1CE4E5B9L;
        return (mixed ^ (mixed >>> 32)) * 0x94D049BB133111EBL;
    }

    private boolean isWithinLimit() {
        long seen = period.get();
        // Read after the state, so that this window is never older than the one in it.
        int now = (int) ((System.nanoTime() - startNs) / limit.periodNs());
        if ((int) (seen >>> Integer.SIZE) != now) {
            // If the CAS fails, another thread has started the window, or has counted an event in the old one.
            period.compareAndSet(seen, (long) now << Integer.SIZE);
        }
        return (period.get() & COUNT_MASK) < limit.events() && (period.getAndIncrement() & COUNT_MASK) < limit.events();
    }
}
