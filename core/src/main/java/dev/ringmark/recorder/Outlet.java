package dev.ringmark.recorder;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.ring.RingSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recording's wish for the events of one definition.
 *
 * @param declared false if the recording could not declare the type, and so only counts its events
 */
record Outlet(RingSet rings, RecordedType recorded, boolean declared) {
    /** The only one of the outlets if its events are nothing but a compact header and fields, and otherwise null. */
    static @Nullable Outlet onlyPlain(List<Outlet> outlets) {
        Outlet only = outlets.size() == 1 ? outlets.get(0) : null;
        boolean plain = only != null
                && only.declared
                && !only.recorded.withTraceId()
                && only.recorded.type().id() + EventType.IDS_PER_TYPE <= EventLayout.EXTENDED;
        return plain ? only : null;
    }

    EventWriter writer(int eventId, Slots slots) {
        return new EventWriter(rings, eventId, declared, recorded.withTraceId(), slots);
    }
}
