package dev.ringmark.daemon;

import dev.ringmark.format.EventType;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.rundir.RecordingOptions;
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

    static void checkRoom(RunDirectory run, RecordingOptions options) throws IOException {
        run.checkRoom(RingPlan.forSize(options.storage().bufferBytes()));
    }

    static List<String> checkSelection(RunDirectory run, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        if (!namesSomething(options)) {
            return List.of();
        }
        SelectionCheck check = judge(options, EventQuery.ask(run, selector));
        if (!check.mistakes().isEmpty()) {
            throw new IllegalArgumentException(String.join("; ", check.mistakes()));
        }
        return check.warnings();
    }

    /** Whether the services' lists could lead to more than a warning. */
    static boolean mayRefuse(RecordingOptions options) {
        return options.events().filter() != null || !options.events().triggers().isEmpty();
    }

    /** Whether the services' lists are worth asking for. */
    static boolean namesSomething(RecordingOptions options) {
        return mayRefuse(options)
                || !SelectionCheck.of(options, List.of()).all().isEmpty();
    }

    /** Without any list there is nothing to judge by. */
    static SelectionCheck judge(RecordingOptions options, EventQuery.Answers answers) {
        List<EventType> defined = new ArrayList<>();
        for (List<DefinedEvent> events : answers.events().values()) {
            events.forEach(event -> defined.add(event.type()));
        }
        return answers.events().isEmpty()
                ? new SelectionCheck(List.of(), List.of())
                : SelectionCheck.of(options, defined);
    }
}
