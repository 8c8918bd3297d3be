package dev.ringmark.cli.read;

import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.FoundSnapshot;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.format.Durations;
import dev.ringmark.format.SnapshotCause;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import dev.ringmark.ring.ByteSizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists snapshots for people, in two lines each, since a cause and a path are both long. */
final class SnapshotsText {
    private static final int UP_TO_MILLISECONDS = "2026-12-25T10:15:00.412".length();

    private SnapshotsText() {}

    static String of(List<ListedSnapshot> snapshots) {
        boolean namesHosts = snapshots.stream()
                        .map(snapshot -> snapshot.found().process().host())
                        .distinct()
                        .count()
                > 1;
        List<String> services = snapshots.stream()
                .map(snapshot -> serviceOf(snapshot.found().process(), namesHosts))
                .toList();
        int width = services.stream().mapToInt(String::length).max().orElse(0);
        String row = "%-" + (UP_TO_MILLISECONDS + 1) + "s  %-" + Math.max(width, "Service".length()) + "s  %9s  %s\n";
        StringBuilder text = new StringBuilder(row.formatted("Time", "Service", "Size", "Taken for"));
        for (int i = 0; i < snapshots.size(); i++) {
            ListedSnapshot snapshot = snapshots.get(i);
            FoundSnapshot found = snapshot.found();
            text.append(row.formatted(
                            timeOf(snapshot),
                            services.get(i),
                            ByteSizes.format(found.bytes()),
                            Escapes.forTerminal(causeOf(snapshot))))
                    .append("    " + Escapes.forTerminal(found.directory().toString()) + "\n");
        }
        return text.toString();
    }

    /** As in {@code trigger 'db:query over 200ms': orders (db:query) took 412 ms}; not escaped yet. */
    static String describe(FiredTrigger trigger, @Nullable Operation operation) {
        return "trigger '" + trigger.text() + "': " + (operation == null ? trigger.event() : operation.title())
                + (trigger.isSpan() ? " took " + Durations.rounded(trigger.durationNs()) : "");
    }

    private static String causeOf(ListedSnapshot snapshot) {
        SnapshotCause cause = snapshot.found().cause();
        if (cause == null) {
            return "not recorded";
        }
        String trigger = cause.trigger() == null ? "trigger" : describe(cause.trigger(), snapshot.operation());
        return switch (cause.reason()) {
            case TRIGGER -> trigger;
            case SIBLING -> "a sibling's " + trigger;
            case COMMAND -> "the snapshot command";
            case API -> "a call in the service";
            case DAEMON -> "the end of the daemon";
            case END -> "the end of the recording or the service";
        };
    }

    private static String serviceOf(TracedProcess process, boolean namesHost) {
        return Escapes.forTerminal(Labels.process(process) + (namesHost ? " on " + process.host() : ""));
    }

    private static String timeOf(ListedSnapshot snapshot) {
        return snapshot.timeNs().isEmpty()
                ? "-"
                : Timestamps.format(snapshot.timeNs().getAsLong()).substring(0, UP_TO_MILLISECONDS) + "Z";
    }
}
