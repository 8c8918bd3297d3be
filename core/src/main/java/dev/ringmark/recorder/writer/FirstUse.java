package dev.ringmark.recorder.writer;

import dev.ringmark.Span;
import dev.ringmark.format.LossCause;
import dev.ringmark.spi.EventWriter;
import dev.ringmark.spi.Inert;
import dev.ringmark.spi.Sites;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stands at a call site until its first call, and then puts the generated writer in its place. Most definitions that a
 * recording selects are never called, and few are called both for events and for spans.
 */
final class FirstUse implements EventWriter {
    /** After the JVM ran out of memory for a class, each try might cost a full collection. */
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(1);

    private final Route route;
    private final Sites sites;
    private final boolean forSpans;
    private volatile @Nullable EventWriter generated;
    private volatile long retryAtNs = System.nanoTime();

    FirstUse(Route route, Sites sites, boolean forSpans) {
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
            long e,
            long f,
            long g,
            long h,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD,
            @Nullable Object objectE,
            @Nullable Object objectF,
            @Nullable Object objectG,
            @Nullable Object objectH) {
        EventWriter writer = writer();
        if (writer == null) {
            route.countLoss(LossCause.WRITER_FAILED, forSpans);
            return Inert.INSTANCE;
        }
        return writer.write(
                kinds, a, b, c, d, e, f, g, h, objectA, objectB, objectC, objectD, objectE, objectF, objectG, objectH);
    }

    /** Threads that come at once each generate one, which is quicker than waiting for another that may be descheduled. */
    private @Nullable EventWriter writer() {
        EventWriter writer = generated;
        try {
            if (writer == null && System.nanoTime() - retryAtNs >= 0) {
                writer = forSpans ? SpanGenerator.generate(route) : InstantGenerator.generate(route);
                generated = writer;
            }
            if (writer != null) {
                giveWayTo(writer);
            }
        } catch (StackOverflowError onlyThisThread) {
            // The next call tries again.
        } catch (Throwable failure) {
            retryAtNs = System.nanoTime() + RETRY_NS;
            if (!(failure instanceof VirtualMachineError) && route.reporter().isFirst(Route.Problem.WRITER)) {
                route.reporter().report("its writer cannot be made (" + failure + "); its calls are counted as lost");
            }
        }
        return writer;
    }

    private void giveWayTo(EventWriter writer) {
        MutableCallSite site = forSpans ? sites.span() : sites.event();
        // The route may have changed meanwhile. Nothing that holds this lock waits for anything.
        synchronized (sites) {
            if (equals(Sites.writerAt(site))) {
                Sites.point(site, writer);
            }
        }
    }
}
