package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which of a JVM's waits the trace has for some time.
 *
 * @param unrecorded the kinds of wait that were not asked for
 * @param unseenOnVirtual the kinds that this JDK does not report for virtual threads; empty if it has none
 * @param platformThreads some of the ids of the threads that are not virtual, as in {@code 1,9-12}
 */
public record WaitCoverage(
        long sinceNs, long untilNs, List<String> unrecorded, List<String> unseenOnVirtual, String platformThreads) {
    private static final List<String> KINDS = List.of("monitor", "park", "sleep", "socket", "file");

    /** Null for any other event. */
    public static @Nullable WaitCoverage read(EventCursor event) {
        if (!event.definition().name().equals("jvm:wait_coverage")) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        long sinceNs = fields.timeNs("since");
        if (sinceNs == EventCursor.UNKNOWN) {
            return null;
        }
        String unseen = fields.text("unseen_on_virtual");
        return new WaitCoverage(
                sinceNs,
                fields.timeNs("until"),
                KINDS.stream().filter(kind -> fields.get(kind) == null).toList(),
                unseen == null ? List.of() : List.of(unseen.split(",")),
                Objects.requireNonNullElse(fields.text("platform_tids"), ""));
    }
}
