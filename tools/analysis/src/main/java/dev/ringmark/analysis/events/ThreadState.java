package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import org.jspecify.annotations.Nullable;

/** What a thread is from one of the kernel's context switches on. */
public enum ThreadState {
    RUNNING,
    /** It could run, and waits for a CPU. */
    PREEMPTED,
    /** It waits for something else. The kernel does not say when that came, so this includes the wake-up. */
    BLOCKED;

    public static final String SWITCH = "sched:switch";

    /** Reads the events of one cursor. The time and thread of a switch are those of its event. */
    public static final class Reader {
        private final FieldValue state = new FieldValue("state");

        /** Null for any other event. */
        public @Nullable ThreadState read(EventCursor event) {
            if (!event.definition().name().equals(SWITCH)) {
                return null;
            }
            state.read(event);
            return switch (String.valueOf(state.text())) {
                case "running" -> RUNNING;
                case "preempted" -> PREEMPTED;
                case "blocked" -> BLOCKED;
                default -> null;
            };
        }
    }
}
