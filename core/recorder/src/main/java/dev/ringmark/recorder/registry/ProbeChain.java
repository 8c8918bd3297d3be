package dev.ringmark.recorder.registry;

import dev.ringmark.TraceId;
import dev.ringmark.probe.Event;
import dev.ringmark.probe.EventInfo;
import dev.ringmark.recorder.host.GuardedCallback;
import dev.ringmark.recorder.writer.ProbeCalls;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The probes of one definition, in order. A record, so that the JIT compiler constant-folds its components.
 *
 * @param info null if none of them is generic
 * @param first kept out of the list, so that the JIT compiler can inline it
 */
record ProbeChain(Definition definition, @Nullable EventInfo info, Link first, List<Link> others, boolean hasOthers)
        implements ProbeCalls {
    record Link(GuardedCallback callback, boolean generic) {
        /** {@code record} is null for an event that typed probes do not get. */
        void call(@Nullable Object record, @Nullable ProbedEvent event) {
            Object argument = generic ? event : record;
            if (argument != null) {
                callback.call(argument);
            }
        }
    }

    /** Returns null if there are none. */
    static @Nullable ProbeChain of(Definition definition, List<AttachedProbe> probes) {
        List<Link> links = new ArrayList<>();
        boolean anyIsGeneric = false;
        for (AttachedProbe probe : probes) {
            links.add(new Link(probe.callback(), probe.name() == null));
            anyIsGeneric |= probe.name() == null;
        }
        if (links.isEmpty()) {
            return null;
        }
        Link first = links.remove(0);
        return new ProbeChain(definition, anyIsGeneric ? definition.info() : null, first, links, !links.isEmpty());
    }

    @Override
    public void instant(Object payload) {
        run(payload, info == null ? null : new ProbedEvent(definition, info, payload, null));
    }

    @Override
    public void begin(Object payload, long spanId, TraceId traceId) {
        run(payload, eventAt(payload, new ProbedEvent.Moment(Event.Phase.BEGIN, spanId, traceId, 0, null, null)));
    }

    @Override
    public void end(
            Object payload,
            @Nullable Object result,
            long spanId,
            TraceId traceId,
            long durationNs,
            @Nullable String failure) {
        run(
                null,
                eventAt(
                        payload,
                        new ProbedEvent.Moment(Event.Phase.END, spanId, traceId, durationNs, failure, result)));
    }

    private @Nullable ProbedEvent eventAt(Object payload, ProbedEvent.Moment moment) {
        return info == null ? null : new ProbedEvent(definition, info, payload, moment);
    }

    private void run(@Nullable Object record, @Nullable ProbedEvent event) {
        first.call(record, event);
        for (int i = 0; hasOthers && i < others.size(); i++) {
            others.get(i).call(record, event);
        }
    }
}
