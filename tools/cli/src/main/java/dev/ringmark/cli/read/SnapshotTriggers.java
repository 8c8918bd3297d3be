package dev.ringmark.cli.read;

import dev.ringmark.analysis.explain.Explanation;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.FoundSnapshot;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The triggers of the snapshots among some traces, for {@code explain}. */
final class SnapshotTriggers {
    /** The text of the trigger that each span fired, by the span's id. */
    final Map<Long, String> bySpan = new HashMap<>();

    private final List<SnapshotCause> causes = new ArrayList<>();

    /** Damage is left to the reading of the events. */
    SnapshotTriggers(List<Path> directories) throws TraceException {
        for (FoundSnapshot snapshot : FoundSnapshot.search(directories, damage -> {})) {
            SnapshotCause cause = snapshot.cause();
            FiredTrigger trigger = snapshot.trigger();
            if (cause != null && trigger != null) {
                causes.add(cause);
                if (trigger.isSpan()) {
                    bySpan.put(trigger.spanId(), trigger.text());
                }
            }
        }
    }

    /** A line on the one trigger that fired, if it has no explanation. Null if several fired, or none. */
    @Nullable
    String describeUnexplained(List<Explanation> explanations) {
        List<SnapshotCause> own = causes.stream()
                .filter(cause -> cause.reason() == SnapshotCause.Reason.TRIGGER)
                .toList();
        List<SnapshotCause> firings = own.isEmpty() ? causes : own;
        FiredTrigger trigger = firings.size() == 1 ? firings.get(0).trigger() : null;
        if (trigger == null
                || explanations.stream()
                        .anyMatch(one -> bySpan.containsKey(one.span().id()))) {
            return null;
        }
        String line = "a snapshot was taken at " + Timestamps.format(trigger.timeNs()) + " for the "
                + SnapshotsText.describe(trigger, null);
        if (!trigger.isSpan()) {
            return line;
        }
        return line
                + (own.isEmpty()
                        ? "; that span is in the process's other snapshot of that time, so name both"
                        : "; that span is not selected here, or was sampled out, under a threshold or overwritten");
    }
}
