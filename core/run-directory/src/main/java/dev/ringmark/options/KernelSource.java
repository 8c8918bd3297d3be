package dev.ringmark.options;

import dev.ringmark.format.EventType;
import dev.ringmark.format.KernelEvents;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of {@link OptionKey#KERNEL}: what the consumer asks the kernel about a service's threads. */
public enum KernelSource {
    /** Each context switch, from perf events. */
    SCHED("sched"),
    /** The time spent waiting for a CPU, sampled from {@code /proc}. */
    RUN_QUEUE("run-queue");

    private final String label;

    KernelSource(String label) {
        this.label = label;
    }

    static @Nullable KernelSource parse(@Nullable String text) {
        if (text == null) {
            return null;
        }
        for (KernelSource source : values()) {
            if (source.label.equalsIgnoreCase(text.strip().replace('_', '-'))) {
                return source;
            }
        }
        throw new IllegalArgumentException("\"" + text + "\" is neither sched nor run-queue");
    }

    public String label() {
        return label;
    }

    public List<EventType> types() {
        return this == SCHED ? List.of(KernelEvents.SWITCH, KernelEvents.COVERAGE) : List.of(KernelEvents.RUN_QUEUE);
    }
}
