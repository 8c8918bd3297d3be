package dev.ringmark.recorder;

import dev.ringmark.Span;
import dev.ringmark.probe.EventInfo;
import dev.ringmark.recorder.values.Handles;
import dev.ringmark.spi.EmitCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The probes of one definition, in order.
 *
 * @param info null if none of them is generic
 * @param first apart from the others, so that the JIT compiler can inline it
 */
@SuppressWarnings("ArrayRecordComponent") // As in InstantSink.
record ProbeChain(Definition definition, @Nullable EventInfo info, Link first, boolean hasOthers, Link[] others) {

    private static final MethodHandle RUN_INSTANT = Handles.of(MethodHandles.lookup(), ProbeChain.class, "runInstant");

    record Link(Callback callback, boolean generic) {}

    /** Returns null if there are none. */
    static @Nullable ProbeChain of(Definition definition, List<AttachedProbe> probes) {
        return ofLinks(
                definition,
                probes.stream()
                        .map(probe -> new Link(probe.callback(), probe.name() == null))
                        .toList());
    }

    @Nullable
    ProbeChain onlyGeneric() {
        return ofLinks(
                definition,
                Stream.concat(Stream.of(first), Arrays.stream(others))
                        .filter(Link::generic)
                        .toList());
    }

    /** Of {@link EmitCall#TYPE}. */
    MethodHandle asHandle() {
        return RUN_INSTANT.bindTo(this);
    }

    @Nullable
    Span runInstant(Object record) {
        try {
            run(record, null);
        } catch (VirtualMachineError noRoomForProbes) {
            // As in InstantSink.
        }
        return null;
    }

    /**
     * Calls each probe.
     *
     * @param payload a tracepoint's record or a marker's {@link SlotValues}
     * @param moment null for an instant
     */
    void run(Object payload, ProbedEvent.@Nullable Moment moment) {
        Object event = info == null ? payload : new ProbedEvent(definition, info, payload, moment);
        first.callback().call(first.generic() ? event : payload);
        if (hasOthers) {
            for (Link link : others) {
                link.callback().call(link.generic() ? event : payload);
            }
        }
    }

    private static @Nullable ProbeChain ofLinks(Definition definition, List<Link> links) {
        if (links.isEmpty()) {
            return null;
        }
        EventInfo info = links.stream().anyMatch(Link::generic) ? definition.info() : null;
        Link[] others = links.subList(1, links.size()).toArray(new Link[0]);
        return new ProbeChain(definition, info, links.get(0), others.length > 0, others);
    }
}
