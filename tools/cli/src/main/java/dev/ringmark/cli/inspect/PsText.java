package dev.ringmark.cli.inspect;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows instances to people, as a table. */
public final class PsText {
    private static final List<String> HEADINGS =
            List.of("PID", "SERVICE", "LABELS", "INSTANCE", "UPTIME", "RECORDINGS");
    private static final String NONE = "-";
    private static final String UNKNOWN = "?";

    private PsText() {}

    static String of(RunningServices services, boolean hasDaemon, long nowMs) throws IOException {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        for (RunningService service : services.live()) {
            InstanceInfo info = service.info();
            String recordings = service.recordings().stream()
                    .map(recording -> describe(recording, hasDaemon))
                    .collect(Collectors.joining(", "));
            rows.add(cells(
                    Long.toString(info.pid()),
                    info.service() + (info.isAgent() ? " (agent)" : ""),
                    info.labels(),
                    RunningService.shortId(info.id()),
                    uptime(Duration.ofMillis(Math.max(0, nowMs - info.startedMs()))),
                    recordings));
        }
        for (RunningServices.Unreadable other : services.unreadable()) {
            String id = RunningService.shortId(other.directory().id());
            rows.add(cells(UNKNOWN, UNKNOWN, UNKNOWN, id, UNKNOWN, "cannot be traced: " + other.reason()));
        }
        return table(rows);
    }

    /** The two largest units. */
    public static String uptime(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d" + time.toHoursPart() + "h";
        } else if (time.toHours() > 0) {
            return time.toHours() + "h" + time.toMinutesPart() + "m";
        }
        return (time.toMinutes() > 0 ? time.toMinutes() + "m" : "") + time.toSecondsPart() + "s";
    }

    private static String describe(RecordingInfo recording, boolean hasDaemon) {
        if (recording.overwrites()) {
            return recording.name() + " (flight recorder)";
        }
        return recording.name() + (recording.drainer() == Drainer.DAEMON && !hasDaemon ? " (no daemon)" : "");
    }

    private static List<String> cells(String... values) {
        return Stream.of(values)
                .map(value -> value.isEmpty() ? NONE : Escapes.forTerminal(value))
                .toList();
    }

    private static String table(List<List<String>> rows) {
        int[] widths = new int[HEADINGS.size() - 1];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                text.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
            }
            text.append(row.get(widths.length)).append('\n');
        }
        return text.toString();
    }
}
