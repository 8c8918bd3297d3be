package dev.ringmark.recorder.writer;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.bytecode.Methods;
import dev.ringmark.spi.CallSites;
import dev.ringmark.spi.EventWriter;
import dev.ringmark.spi.RecorderSpan;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The first writer at a call site after its route changes. It generates the real writer on the first call, since most
 * selected definitions are never called. It then delegates to that writer, and installs it at the call site only once
 * HotSpot has profiled it: a hot caller is recompiled at once, and without a profile would never inline the writer.
 */
final class WarmUpWriter implements EventWriter {
    /** HotSpot starts profiling some time after 200 calls, and treats a profile as mature after 1,000. */
    private static final int CALLS_A_ROUND = 1500;

    /** On a busy machine, a method can wait this long in the queue of C1, which adds the profiling. */
    private static final long PROFILE_START_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** After an OutOfMemoryError in defining a class, each retry might cost a full GC. */
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(1);

    /** Not final, so that the JIT compiler cannot inline the writer. If inlined too early, it would get no profile. */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle outOfLine = Methods.handle(Methods.of(EventWriter.class, "write"));

    private final EventRoute route;
    private final CallSites sites;
    private final boolean forSpans;
    private volatile @Nullable EventWriter generated;
    private volatile long retryAtNs = System.nanoTime();

    /** This and the next three fields are racy, which at worst shortens or lengthens a round of calls. */
    private int callsInRound;

    private boolean hadRound;
    private long firstRoundNs;
    private boolean isLastRound;

    WarmUpWriter(EventRoute route, CallSites sites, boolean forSpans) {
        this.route = route;
        this.sites = sites;
        this.forSpans = forSpans;
    }

    @Override
    public Span write(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD,
            @Nullable Object objectE,
            @Nullable Object objectF,
            @Nullable Object objectG,
            @Nullable Object objectH) {
        EventWriter writer = generated;
        if (writer == null || ++callsInRound >= CALLS_A_ROUND) {
            writer = advance();
        }
        if (writer == null) {
            route.countLoss(LossCause.WRITER_FAILED, forSpans);
            return RecorderSpan.OFF;
        }
        try {
            return (Span) outOfLine.invokeExact(
                    writer, kinds, a, b, c, d, objectA, objectB, objectC, objectD, objectE, objectF, objectG, objectH);
        } catch (Throwable noStackOrHeap) {
            throw (Error) noStackOrHeap;
        }
    }

    /** Racing threads each generate a writer, which is faster than waiting for a thread that may be descheduled. */
    private @Nullable EventWriter advance() {
        try {
            EventWriter writer = generated;
            if (writer != null) {
                endRound(writer);
            } else if (System.nanoTime() - retryAtNs >= 0) {
                generated = forSpans ? SpanGenerator.generate(route) : InstantGenerator.generate(route);
            }
        } catch (StackOverflowError onlyThisThread) {
            // The next call tries again.
        } catch (Throwable failure) {
            retryAtNs = System.nanoTime() + RETRY_NS;
            if (!(failure instanceof VirtualMachineError) && route.reporter().isFirst(EventRoute.Problem.WRITER)) {
                route.reporter().report("its writer cannot be made (" + failure + "); its calls are counted as lost");
            }
        }
        return generated;
    }

    private void endRound(EventWriter writer) {
        callsInRound = 0;
        if (isLastRound) {
            install(writer);
        } else if (hadRound) {
            isLastRound = System.nanoTime() - firstRoundNs >= PROFILE_START_NS;
        } else {
            firstRoundNs = System.nanoTime();
            hadRound = true;
        }
    }

    private void install(EventWriter writer) {
        MutableCallSite site = forSpans ? sites.span() : sites.event();
        // The route may have changed meanwhile. No holder of this lock ever blocks.
        synchronized (sites) {
            if (equals(CallSites.writerAt(site))) {
                CallSites.setWriter(site, writer);
            }
        }
    }
}
