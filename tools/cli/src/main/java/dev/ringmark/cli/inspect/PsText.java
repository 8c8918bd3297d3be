package dev.ringmark.cli.inspect;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.daemon.services.LinuxJvm;
import dev.ringmark.daemon.services.ProcessList;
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
import org.jspecify.annotations.Nullable;

/** Shows JVMs and instances to people, as a table. */
public final class PsText {
    private static final List<String> HEADINGS =
            List.of("PID", "SERVICE", "LABELS", "INSTANCE", "UPTIME", "UID", "JDK", "MAIN", "RECORDINGS");
    private static final String NONE = "-";
    private static final String UNKNOWN = "?";

    private PsText() {}

    static String of(List<ProcessList.Entry> jvms, RunningServices services, boolean hasDaemon, long nowMs)
            throws IOException {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        List<RunningService> hidden = new ArrayList<>(services.live());
        for (ProcessList.Entry entry : jvms) {
            for (ProcessList.Instance instance : entry.instances()) {
                rows.add(row(instance.service(), entry.jvm(), instance.hasDaemon(), nowMs));
                hidden.remove(instance.service());
            }
            if (entry.instances().isEmpty()) {
                rows.add(row(entry.jvm(), entry.obstacle(), nowMs));
            }
        }
        for (RunningService service : hidden) {
            rows.add(row(service, null, hasDaemon, nowMs));
        }
        for (RunningServices.Unreadable other : services.unreadable()) {
            String id = RunningService.shortId(other.directory().id());
            rows.add(cells(
                    UNKNOWN,
                    UNKNOWN,
                    UNKNOWN,
                    id,
                    UNKNOWN,
                    UNKNOWN,
                    UNKNOWN,
                    UNKNOWN,
                    "cannot be traced: " + other.reason()));
        }
        return table(rows);
    }

    /** The JVM is null if it is not visible from here, as from a sidecar. The id is then the one that it sees. */
    private static List<String> row(RunningService service, @Nullable LinuxJvm jvm, boolean hasDaemon, long nowMs)
            throws IOException {
        InstanceInfo info = service.info();
        return cells(
                Long.toString(jvm == null ? info.pid() : jvm.process().pid()),
                info.service() + (info.isAgent() ? " (agent)" : ""),
                info.labels(),
                RunningService.shortId(info.id()),
                uptime(info.startedMs(), nowMs),
                jvm == null ? UNKNOWN : Long.toString(jvm.userId()),
                jvm == null ? UNKNOWN : jvm.version(),
                jvm == null ? UNKNOWN : jvm.mainClass(),
                service.recordings().stream()
                        .map(recording -> describe(recording, hasDaemon))
                        .collect(Collectors.joining(", ")));
    }

    private static List<String> row(LinuxJvm jvm, @Nullable String obstacle, long nowMs) {
        return cells(
                Long.toString(jvm.process().pid()),
                jvm.service(),
                jvm.labels(),
                NONE,
                ProcessHandle.of(jvm.process().pid())
                        .flatMap(process -> process.info().startInstant())
                        .map(started -> uptime(started.toEpochMilli(), nowMs))
                        .orElse(UNKNOWN),
                Long.toString(jvm.userId()),
                jvm.version(),
                jvm.mainClass(),
                obstacle == null ? NONE : "cannot attach: " + obstacle);
    }

    private static String uptime(long startedMs, long nowMs) {
        return uptime(Duration.ofMillis(Math.max(0, nowMs - startedMs)));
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
