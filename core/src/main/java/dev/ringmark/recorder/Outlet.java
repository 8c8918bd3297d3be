package dev.ringmark.recorder;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.SpanPart;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.RingSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recording's wish for the events of one definition.
 *
 * @param declared false if the recording could not declare the type, and so only counts its events
 * @param admission null if it takes every event with every field
 */
record Outlet(
        RingSet rings,
        RecordedType recorded,
        boolean declared,
        @Nullable Admission admission) {

    /** The only one of the outlets if it takes every event as a compact header and all fields, and otherwise null. */
    static @Nullable Outlet onlyPlain(List<Outlet> outlets) {
        Outlet only = outlets.size() == 1 ? outlets.get(0) : null;
        boolean plain = only != null
                && only.declared
                && only.admission == null
                && !only.recorded.withTraceId()
                && !only.recorded.withStack()
                && only.recorded.type().id() + EventType.IDS_PER_TYPE <= EventLayout.EXTENDED;
        return plain ? only : null;
    }

    static boolean anyIsChoosy(List<Outlet> outlets) {
        for (Outlet outlet : outlets) {
            if (outlet.admission != null) {
                return true;
            }
        }
        return false;
    }

    EventWriter writer(int eventId, Slots slots) {
        boolean withStack = recorded.withStack() && eventId != SpanPart.END.eventId(recorded.type());
        return new EventWriter(rings, eventId, declared, recorded.withTraceId(), withStack, slots);
    }
}
