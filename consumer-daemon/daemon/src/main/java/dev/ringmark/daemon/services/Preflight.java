package dev.ringmark.daemon.services;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.options.EventSelection;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SelectionCheck;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Checks a recording against the running services that it selects, before anything is asked of them. */
public final class Preflight {
    private Preflight() {}

    /**
     * Returns warnings about names that match nothing so far.
     *
     * @throws IllegalArgumentException if a filter or trigger cannot work on the events that are defined
     * @throws IOException if the rings would not fit
     */
    public static List<String> check(RunDirectory run, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        checkRoom(run, options);
        return checkSelection(run, selector, options);
    }

    public static void checkRoom(RunDirectory run, RecordingOptions options) throws IOException {
        run.checkRoom(RingPlan.forSize(options.storage().bufferBytes()));
    }

    /** Returns notes about the services that it selects, or might select if it could read them. */
    public static List<String> checkServices(RunDirectory run, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        RunningServices services = RunningServices.in(run);
        boolean none = services.selectedBy(selector).isEmpty();
        if (!selector.processes().isEmpty()) {
            boolean unknownYet = options.agent().needsAgent()
                    && services.live().stream()
                            .noneMatch(service ->
                                    selector.processes().contains(service.info().process()));
            if (none && !unknownYet) {
                throw new IOException(
                        "no process matches all of --pid, --service and --label; " + services.describeRunning());
            }
            return List.of();
        }
        List<String> notes = new ArrayList<>();
        services.unreadable().forEach(other -> notes.add(other.describe()));
        if (options.agent().needsAgent()) {
            for (LinuxJvm jvm : ProcessList.withoutInstance(run, selector)) {
                if (RunDirectories.isUsableBy(jvm, run)) {
                    none = false;
                } else {
                    long pid = jvm.process().pid();
                    notes.add(jvm.service() + " (pid " + pid + ") matches, but has another user or file system;"
                            + " 'ringmark record --pid " + pid + "' reaches it");
                }
            }
            if (none) {
                notes.add("found no running JVM to attach to; 'ringmark ps' shows their names, and one that starts"
                        + " later needs -javaagent");
            }
        } else if (none && !selector.equals(ServiceSelector.ALL)) {
            notes.add("no service matches yet; " + services.describeRunning());
        }
        return notes;
    }

    /** Returns warnings about patterns that were just enabled or disabled, and that change nothing so far. */
    public static List<String> checkSwitch(RunDirectory run, Request changed, EventSelection events, boolean enabled)
            throws IOException {
        EventQuery.Answers answers = EventQuery.ask(run, changed.selector());
        List<String> warnings = new ArrayList<>(
                judge(RecordingOptions.DEFAULTS.withEvents(events), answers).warnings());
        List<EventType> named = typesIn(answers).stream()
                .filter(type -> events.selects(type.name()))
                .toList();
        EventLevel least = changed.options().events().level();
        if (enabled
                && least != null
                && !named.isEmpty()
                && named.stream().allMatch(type -> type.level().compareTo(least) < 0)) {
            warnings.add(
                    "these events stay off, since " + changed.name() + " was started with --level " + least.label());
        }
        return warnings;
    }

    public static List<String> checkSelection(RunDirectory run, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        // The agent has no events before it records.
        if (!namesSomething(options) || options.agent().needsAgent()) {
            return List.of();
        }
        SelectionCheck check = judge(options, EventQuery.ask(run, selector));
        if (!check.mistakes().isEmpty()) {
            throw new IllegalArgumentException(String.join("; ", check.mistakes()));
        }
        return check.warnings();
    }

    /** Whether the services' event lists could lead to an error, not just a warning. */
    public static boolean mayRefuse(RecordingOptions options) {
        return options.events().filter() != null || !options.events().triggers().isEmpty();
    }

    /** Whether the services' event lists are worth asking for. */
    public static boolean namesSomething(RecordingOptions options) {
        return mayRefuse(options)
                || !SelectionCheck.of(options, List.of()).all().isEmpty();
    }

    /** Without any event list there is nothing to check against. */
    public static SelectionCheck judge(RecordingOptions options, EventQuery.Answers answers) {
        return answers.events().isEmpty()
                ? new SelectionCheck(List.of(), List.of())
                : SelectionCheck.of(options, typesIn(answers));
    }

    private static List<EventType> typesIn(EventQuery.Answers answers) {
        return answers.events().values().stream()
                .flatMap(List::stream)
                .map(DefinedEvent::type)
                .toList();
    }
}
