package dev.ringmark.spi;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Every span, on or off. The JIT compiler leaves out the allocation of one that stays in its method, provided that it
 * inlines all that is done with it. On JDK 17 it does so in the handler of a {@code try} block only while {@link Span} has
 * this one implementation, and only for the shortest methods.
 */
@SuppressWarnings("ReferenceEquality") // OFF is one particular span.
public final class RecorderSpan implements Span {
    /** The fields for whatever else the end needs, such as the values of a span that is written whole. */
    public static final int SPARE_FIELDS_OF_A_KIND = 4;

    /** Stands in for a span that nobody wants. */
    public static final RecorderSpan OFF = begin(null, false, 0, 0, null, 0, 0, 0, 0, null, null, null, null);

    /** The ids of the last spans that several threads ended in the same instant. */
    private static final AtomicLongArray CONTESTED = new AtomicLongArray(4096);

    private final @Nullable SpanEnding ending;
    private final boolean usesSpares;
    private final long id;
    private final long start;
    private final @Nullable TraceId traceId;
    private final long a;
    private final long b;
    private final long c;
    private final long d;
    private final @Nullable Object objectA;
    private final @Nullable Object objectB;
    private final @Nullable Object objectC;
    private final @Nullable Object objectD;

    private volatile boolean ended;
    private volatile long lastContender;
    private volatile boolean hasSoleContender;
    private volatile boolean isContested;

    /** 0, or for a span of one thread 1 until it ends and then 2. */
    private byte confinement;

    private volatile @Nullable Object failure;

    private RecorderSpan(
            @Nullable SpanEnding ending,
            boolean usesSpares,
            long id,
            long start,
            @Nullable TraceId traceId,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        this.ending = ending;
        this.usesSpares = usesSpares;
        this.id = id;
        this.start = start;
        this.traceId = traceId;
        this.a = a;
        this.b = b;
        this.c = c;
        this.d = d;
        this.objectA = objectA;
        this.objectB = objectB;
        this.objectC = objectC;
        this.objectD = objectD;
    }

    /** Takes no ending for a span that was refused. Only its ending knows what the other values mean. */
    public static RecorderSpan begin(
            @Nullable SpanEnding ending,
            boolean usesSpares,
            long id,
            long start,
            @Nullable TraceId traceId,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        return new RecorderSpan(ending, usesSpares, id, start, traceId, a, b, c, d, objectA, objectB, objectC, objectD);
    }

    @Override
    public void fail(@Nullable Throwable cause) {
        keepFirst(cause);
    }

    @Override
    public void fail(@Nullable String reason) {
        keepFirst(reason);
    }

    @Override
    public void close() {
        endWithoutResult();
    }

    /** Ends it, unless it has ended. */
    public void finish(
            int kinds,
            long resultA,
            long resultB,
            long resultC,
            long resultD,
            @Nullable Object resultObjectA,
            @Nullable Object resultObjectB,
            @Nullable Object resultObjectC,
            @Nullable Object resultObjectD) {
        if (claimEnd() && ending != null) {
            ending.finish(
                    failure,
                    id,
                    start,
                    traceId,
                    a,
                    b,
                    c,
                    d,
                    objectA,
                    objectB,
                    objectC,
                    objectD,
                    kinds,
                    resultA,
                    resultB,
                    resultC,
                    resultD,
                    resultObjectA,
                    resultObjectB,
                    resultObjectC,
                    resultObjectD);
        }
    }

    /**
     * Compiled on its own this must stay under 625 bytes, or JDK 17 calls it from the handler. Hence the shorter call. It
     * does not go through {@link #finish}, which is too large to be inlined at a call site that few spans reach.
     */
    private void endWithoutResult() {
        if (!claimEnd() || ending == null) {
            return;
        }
        if (usesSpares) {
            ending.finish(
                    failure,
                    id,
                    start,
                    traceId,
                    a,
                    b,
                    c,
                    d,
                    objectA,
                    objectB,
                    objectC,
                    objectD,
                    ArgumentKinds.NO_RESULT,
                    0,
                    0,
                    0,
                    0,
                    null,
                    null,
                    null,
                    null);
        } else {
            ending.close(failure, id, start, traceId);
        }
    }

    /** For a span that no other thread will see. If it is allocated, this spares its end three fences. */
    public static Span confine(Span span) {
        if (span instanceof RecorderSpan active && active != OFF) {
            active.confinement = 1;
        }
        return span;
    }

    /**
     * True for one caller, though a time-out and a completion may race. It is one method, called before any test, since
     * the JIT compiler does not inline a call that was rare while spans were off.
     *
     * <p>Racing threads use Lamport's fast mutual exclusion. Escape analysis removes volatile fields, where an atomic
     * operation would keep the span, and a lock would take over half of {@link #endWithoutResult}'s bytes.
     */
    private boolean claimEnd() {
        if (this == OFF || ended) {
            return false;
        }
        if (confinement != 0) {
            boolean isFirst = confinement == 1;
            confinement = 2;
            return isFirst;
        }
        long thread = Thread.currentThread().getId();
        lastContender = thread;
        if (ended) {
            return false;
        }
        ended = true;
        // Each branch writes its own flag before it reads the other's, so at least one sees both.
        if (lastContender == thread) {
            hasSoleContender = true;
            return !isContested || winsContest(id);
        }
        isContested = true;
        return !hasSoleContender && winsContest(id);
    }

    private static boolean winsContest(long id) {
        return CONTESTED.getAndSet((int) id & (CONTESTED.length() - 1), id) != id;
    }

    private void keepFirst(@Nullable Object given) {
        if (this != OFF && failure == null) {
            failure = given;
        }
    }
}
