package dev.ringmark.analysis;

import dev.ringmark.analysis.events.SwitchCoverage;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.format.StackEvents;

/** The events that only serve to read others. Views show what follows from them, and not the events themselves. */
public final class SupportEvents {
    private SupportEvents() {}

    public static boolean includes(EventDefinition definition) {
        String name = definition.name();
        return definition.spanPart() == null
                && (StackEvents.includes(name)
                        || name.equals(ThreadState.SWITCH)
                        || name.equals(SwitchCoverage.NAME)
                        || name.equals("jvm:wait_coverage"));
    }
}
