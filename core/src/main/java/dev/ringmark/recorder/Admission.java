package dev.ringmark.recorder;

import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Trigger;
import dev.ringmark.format.EventType;
import dev.ringmark.recorder.values.FieldSource;
import dev.ringmark.recorder.values.FilterBinder;
import dev.ringmark.rundir.EventOptions;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one recording makes of each event of one type before it writes it. It outlasts re-routing, and so does the state
 * of its rate limit.
 *
 * @param triggers those that watch the type
 */
record Admission(
        EventType defined,
        EventType stored,
        @Nullable Filter filter,
        @Nullable Throttle throttle,
        List<Trigger> triggers,
        TriggerBell bell) {

    /** Returns null if the recording takes every event of the type, with every field, and has no trigger on it. */
    @SuppressWarnings("ReferenceEquality") // A type from which nothing is omitted stays the same object.
    static @Nullable Admission of(EventOptions options, EventType defined, EventType stored, TriggerBell bell) {
        List<Trigger> triggers = new ArrayList<>();
        for (Trigger trigger : options.triggers()) {
            if (trigger.watches(defined.name())) {
                triggers.add(trigger);
            }
        }
        Throttle throttle = Throttle.of(options, defined.name());
        boolean takesAll = options.filter() == null && throttle == null && triggers.isEmpty() && stored == defined;
        return takesAll ? null : new Admission(defined, stored, options.filter(), throttle, triggers, bell);
    }

    /** A handle of {@link FieldSource#TEST}. Every event passes no filter. */
    MethodHandle bind(@Nullable Filter condition, FieldSource source) {
        return condition == null ? FilterBinder.TRUE : new FilterBinder(defined, stored, source).bind(condition);
    }
}
