package dev.ringmark.analysis.events;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.spans.TimedSpan;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Something that the JVM reported after it had happened.
 *
 * @param subject what was waited for, or the cause; empty if there is nothing to say
 * @param threadId of the thread that waited, or {@link EventCursor#UNKNOWN}, like the owner's
 * @param frames of the thread that waited, from the innermost
 */
public record JvmEvent(
        String name,
        Role role,
        long startNs,
        long durationNs,
        String subject,
        long threadId,
        @Nullable String threadName,
        long ownerId,
        @Nullable String ownerName,
        List<String> frames)
        implements TimedSpan {
    public static final String FRAMES = "frames";
    public static final String GC_PAUSE = "jvm:gc_pause";
    public static final String SAFEPOINT = "jvm:safepoint";
    public static final String INSTRUMENTATION = "jvm:instrumentation";
    public static final String MONITOR_ENTER = "jvm:monitor_enter";

    private static final List<String> SUBJECTS =
            List.of("monitor", "blocker", "peer", "path", "collector", "cause", "operation", "method");

    /** Which threads it blocked. */
    public enum Role {
        /** One thread. */
        WAIT,
        /** All threads. */
        PAUSE,
        /** All threads, for some part of it. */
        THROTTLE,
        /** Nobody. */
        WORK,
        /** Not a JVM event. */
        NONE;

        public static Role of(EventDefinition definition) {
            String name = definition.name();
            if (!name.startsWith("jvm:")
                    || definition.spanPart() != null
                    || !FieldsByName.has(definition, "start")
                    || !FieldsByName.has(definition, "duration")) {
                return NONE;
            }
            return switch (name) {
                case GC_PAUSE, SAFEPOINT -> PAUSE;
                case "jvm:throttle", INSTRUMENTATION -> THROTTLE;
                default -> FieldsByName.has(definition, "waiter_tid") ? WAIT : WORK;
            };
        }
    }

    /** Reads the events of one cursor. */
    public static final class Reader {
        private final ByIndex<EventDefinition, Role> roles = new ByIndex<>(Role::of);

        /** Null for any other event, and for one whose times are impossible. */
        public @Nullable JvmEvent read(EventCursor event) {
            Role role = roles.get(event.definition().index(), event.definition());
            return role == Role.NONE ? null : JvmEvent.read(event, role);
        }
    }

    /** Whether its thread waited for a signal from another, which may have been doing its work meanwhile. */
    public boolean awaitsSignal() {
        return name.equals("jvm:park") || name.equals("jvm:monitor_wait");
    }

    public JvmEvent withFrames(List<String> others) {
        return new JvmEvent(name, role, startNs, durationNs, subject, threadId, threadName, ownerId, ownerName, others);
    }

    public long endNs() {
        return startNs + durationNs;
    }

    public long overlapNs(long fromNs, long toNs) {
        return Math.max(0, Math.min(toNs, endNs()) - Math.max(fromNs, startNs));
    }

    /** As in {@code jvm:monitor_enter com.shop.Ledger, held by worker-3}. */
    public String describe() {
        return name + (subject.isEmpty() ? "" : " " + subject) + (ownerName == null ? "" : ", held by " + ownerName);
    }

    private static @Nullable JvmEvent read(EventCursor event, Role role) {
        FieldsByName fields = new FieldsByName(event);
        if (!(fields.get("start") instanceof Instant start && fields.get("duration") instanceof Duration duration)) {
            return null;
        }
        long startNs = TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, start));
        long durationNs = TimeUnit.NANOSECONDS.convert(duration);
        if (startNs < 0 || durationNs < 0 || startNs + durationNs < 0 || startNs == Long.MAX_VALUE) {
            return null;
        }
        String frames = fields.text(FRAMES);
        return new JvmEvent(
                event.definition().name(),
                role,
                startNs,
                durationNs,
                SUBJECTS.stream().map(fields::text).filter(Objects::nonNull).collect(Collectors.joining(", ")),
                fields.threadId("waiter_tid"),
                fields.text("waiter"),
                fields.threadId("owner_tid"),
                fields.text("owner"),
                frames == null ? List.of() : frames.lines().toList());
    }
}
