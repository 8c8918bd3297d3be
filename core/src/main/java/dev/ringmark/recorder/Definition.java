package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.probe.EventInfo;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.spi.Sites;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One valid marker or tracepoint, with the call sites that all its calls go through. */
abstract sealed class Definition permits MarkerDefinition, TracepointDefinition {
    private final EventType type;
    private final long thresholdNs;
    private final Reports reports;
    private final MethodHandle off;
    private final Sites sites;
    private final AtomicBoolean misfitReported = new AtomicBoolean();
    private volatile boolean recorded;
    private boolean live;
    private @Nullable RingRecording owner;
    private @Nullable EventInfo info;

    Definition(EventType type, long thresholdNs, Reports reports, MethodHandle off) {
        this.type = type;
        this.thresholdNs = thresholdNs;
        this.reports = reports;
        this.off = off;
        sites = new Sites(off, this);
    }

    /** How messages name it. */
    abstract String label();

    /** The class of a tracepoint's records. */
    abstract @Nullable Class<?> recordClass();

    /** For {@code list}. Guarded by the {@link Registry}. */
    abstract DefinedEvent describe();

    abstract Class<?> valueClass(int field);

    /** A field of what a {@link ProbeChain} was given. */
    abstract @Nullable Object valueAt(Object payload, int field);

    abstract MethodHandle eventTarget(List<Outlet> outlets, @Nullable ProbeChain probes);

    abstract MethodHandle spanTarget(List<Outlet> outlets, @Nullable ProbeChain probes);

    final EventType type() {
        return type;
    }

    /** Its own, which a recording may override. */
    final long thresholdNs() {
        return thresholdNs;
    }

    final Sites sites() {
        return sites;
    }

    /** Guarded by the {@link Registry}, like the next three. */
    final boolean isLive() {
        return live;
    }

    /** The one recording that it reaches, if a source made it. */
    final @Nullable RingRecording owner() {
        return owner;
    }

    final void reserveFor(RingRecording recording) {
        owner = recording;
    }

    final EventInfo info() {
        if (info == null) {
            info = new DefinitionInfo(this);
        }
        return info;
    }

    /** Switches it on for these recordings and probes, or off if there are none. */
    final void route(List<Outlet> outlets, @Nullable ProbeChain probes) {
        boolean wanted = !outlets.isEmpty() || probes != null;
        if (wanted || live) {
            MethodHandle event = wanted ? eventTarget(outlets, probes) : off;
            MethodHandle span = wanted ? spanTarget(outlets, probes) : off;
            recorded = !outlets.isEmpty();
            live = wanted;
            sites.span().setTarget(span);
            sites.event().setTarget(event);
            MutableCallSite.syncAll(new MutableCallSite[] {sites.event(), sites.span()});
        }
    }

    /** True once, for the caller that should {@link #reportMisfit}. */
    final boolean isFirstMisfit() {
        return !misfitReported.get() && misfitReported.compareAndSet(false, true);
    }

    final void reportMisfit(String cause) {
        reports.add(label() + ": " + cause + "; such calls are counted as lost, and not reported again");
        // With probes alone there is no control thread to print it.
        if (!recorded) {
            reports.print();
        }
    }
}
