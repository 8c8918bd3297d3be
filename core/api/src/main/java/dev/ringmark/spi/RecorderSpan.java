package dev.ringmark.spi;

import dev.ringmark.Span;
import dev.ringmark.TraceId;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * The only implementation of {@link Span}, enabled or not. Escape analysis removes a span that stays in its method only
 * if every call on it is inlined. In a {@code try} block's exception handler, JDK 17 inlines such a call only while
 * {@link Span} has one implementation, and only if the method is very small.
 */
@SuppressWarnings("ReferenceEquality") // OFF is compared by identity.
public final class RecorderSpan implements Span {
    /** The number of spare {@code long} fields, and of object fields, for state such as a thresholded span's values. */
    public static final int SPARE_FIELDS_OF_A_KIND = 4;

    /** The shared span that does nothing, returned while a definition is off. */
    public static final RecorderSpan OFF = begin(null, false, 0, 0, null, 0, 0, 0, 0, null, null, null, null);

    /** The ids of recent spans that several threads raced to end. The first to store the id wins. */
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

    /** 0 if any thread may end it. After {@link #confine}: 1 while open, 2 once ended. */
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

    /** {@code ending} is null if the arguments were refused. The other values are opaque here, and are passed to it. */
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
     * JDK 17 inlines this into an exception handler only if it compiles to under 625 bytes, hence the short
     * {@code close} call. It bypasses {@link #finish}, which is too large to be inlined at a cold call site.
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

    /** Marks a span that no other thread will see. If it is allocated, that saves three memory fences at its end. */
    public static Span confine(Span span) {
        if (span instanceof RecorderSpan active && active != OFF) {
            active.confinement = 1;
        }
        return span;
    }

    /**
     * Returns true for exactly one caller, even if a timeout and a completion race. It is one method, called
     * unconditionally, since the JIT compiler does not inline a call that was cold while spans were off.
     *
     * <p>Racing threads use Lamport's fast mutual exclusion on volatile fields, which escape analysis can remove. A CAS
     * would force the span's allocation, and a lock would take over half of {@link #endWithoutResult}'s size limit.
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
