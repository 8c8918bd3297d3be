package dev.ringmark.cli.inspect;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.daemon.status.RunStatus;
import dev.ringmark.daemon.status.RunStatus.Description;
import dev.ringmark.daemon.status.RunStatus.Problem;
import dev.ringmark.daemon.status.RunStatus.Recording;
import dev.ringmark.daemon.status.RunStatus.Refusal;
import dev.ringmark.daemon.status.RunStatus.Rings;
import dev.ringmark.daemon.status.RunStatus.State;
import dev.ringmark.format.Stamping;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.RingCounters;
import dev.ringmark.rundir.Drainer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Shows a status to people: a table for each recording, then what needs doing, then the errors. */
final class StatusText {
    private static final int MAX_ERRORS = 10;
    private static final List<String> HEADINGS =
            List.of("State", "Events", "Per second", "Rings", "Lost", "Skipped", "Process");

    private final StringBuilder text = new StringBuilder();

    private StatusText() {}

    static String of(RunStatus status) {
        StatusText out = new StatusText();
        out.line((status.hasDaemon() ? "A daemon runs in " : "No daemon runs in ") + status.directory() + ".");
        if (status.recordings().isEmpty()) {
            out.line("There are no recordings.");
        }
        status.recordings().forEach(out::recording);
        status.spools().forEach(out::spool);
        out.advice(status);
        out.errors(status.errors());
        return out.text.toString();
    }

    private void recording(Recording recording) {
        Description description = recording.description();
        line("");
        line(recording.name()
                + (description == null ? "" : " (" + kindOf(recording, description) + ") to " + placeOf(description)));
        if (recording.processes().isEmpty()) {
            line("  No process records for it.");
        } else {
            table(recording.processes());
            stampings(recording.processes());
        }
        for (Refusal refusal : recording.refusals()) {
            line("  Refused by " + refusal.who().label() + ": " + refusal.reason());
        }
    }

    private static String placeOf(Description description) {
        String relay = Spool.relayOf(description.output());
        return relay == null ? description.output().toString() : "the relay at " + relay;
    }

    private void spool(Spools.Status spool) {
        line("");
        line("Spool of " + spool.recording() + " for " + spool.relay() + ": " + ByteSizes.format(spool.bytes()) + " of "
                + ByteSizes.format(spool.limitBytes()) + " in " + spool.path());
        if (!spool.hasSender()) {
            line("  Nothing is sending it. 'ringmark send' or a daemon does.");
        } else if (spool.problem() != null) {
            line("  Cannot send: " + spool.problem());
        }
    }

    private static String kindOf(Recording recording, Description description) {
        String consumer = description.drainer() == Drainer.SERVICE
                ? "in process"
                : description.drainer().label() + (recording.requested() ? "" : ", stopped");
        return consumer
                + (description.fromConfig() ? ", from its config file" : "")
                + (description.options().storage().whenFull().overwrite() ? ", flight recorder" : "");
    }

    /** The process comes last, so that the columns line up whatever its name. */
    private void table(List<Rings> processes) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        processes.forEach(rings -> rows.add(rowOf(rings)));
        int[] widths = new int[HEADINGS.size() - 1];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0));
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                line.append("  ").append(column == 0 ? row.get(column) + padding : padding + row.get(column));
            }
            line(line + "  " + row.get(widths.length));
        }
    }

    /** One line for each clock in use. Processes are named only if they use different clocks. */
    private void stampings(List<Rings> processes) {
        Map<Stamping, StringJoiner> users = new LinkedHashMap<>();
        for (Rings rings : processes) {
            RingCounters counters = rings.counters();
            if (counters != null) {
                users.computeIfAbsent(counters.stamping(), first -> new StringJoiner(", "))
                        .add(rings.who().label());
            }
        }
        users.forEach(
                (stamping, who) -> line("  On the " + stamping.describe() + (users.size() == 1 ? "." : ": " + who)));
    }

    private static List<String> rowOf(Rings rings) {
        RingCounters counters = rings.counters();
        if (counters == null) {
            return List.of(
                    rings.state().label(), "-", "-", "-", "-", "-", rings.who().label() + ": " + rings.damage());
        }
        StringJoiner details = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (boolean skips : List.of(false, true)) {
            rings.missing(skips).forEach((cause, count) -> details.add(cause.label() + " " + count(count)));
        }
        if (counters.triggers() > 0) {
            details.add("triggers " + count(counters.triggers()));
        }
        return List.of(
                rings.state().label(),
                count(counters.events()),
                count(Math.round(rings.eventsPerSecond())),
                Math.round(100.0 * counters.usedBytes() / counters.usableBytes()) + "%",
                count(rings.total(false)),
                count(rings.total(true)),
                rings.who().label() + details);
    }

    private void advice(RunStatus status) {
        List<String> advice = new ArrayList<>();
        for (Recording recording : status.recordings()) {
            for (Rings rings : recording.processes()) {
                if (rings.state() == State.LEFTOVER) {
                    advice.add("Leftover rings hold a trace's last events. 'ringmark recover' saves them.");
                } else if (rings.state() == State.WAITING && !status.hasDaemon()) {
                    advice.add("Waiting rings lose events once they are full. 'ringmark daemon' drains them.");
                } else if (rings.state() == State.DAMAGED) {
                    advice.add("To give damaged rings up, delete " + rings.path() + " once the process has ended.");
                }
            }
        }
        if (!advice.isEmpty()) {
            line("");
            advice.stream().distinct().forEach(this::line);
        }
    }

    private void errors(List<Problem> errors) {
        if (errors.isEmpty()) {
            return;
        }
        line("");
        line("Recent errors"
                + (errors.size() > MAX_ERRORS ? " (the last " + MAX_ERRORS + "; --format json has all)" : ""));
        for (Problem error : errors.subList(Math.max(0, errors.size() - MAX_ERRORS), errors.size())) {
            line("  " + Instant.ofEpochMilli(error.timeMs()).truncatedTo(ChronoUnit.SECONDS) + "  "
                    + (error.who() == null ? "daemon" : error.who().label()) + ": " + error.message());
        }
    }

    private void line(String line) {
        text.append(Escapes.forTerminal(line)).append('\n');
    }

    private static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
