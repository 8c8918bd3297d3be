package dev.ringmark.daemon.services;

import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.DefinedEvent;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Asks running services which events they have defined. Not thread-safe. */
public final class EventQuery implements AutoCloseable {
    /** A service answers within a tick, unless it is suspended or starved. */
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private static final Duration POLL_PERIOD = Duration.ofMillis(5);

    private final RunDirectory run;
    private final Request request;
    private final FileLocks.Held owner;
    private final List<RunningService> waiting;
    private final long startNs = System.nanoTime();
    private final Answers answers = new Answers(new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
    private boolean closed;

    /**
     * What the services said.
     *
     * @param gaps a sentence for each service that gave no list
     * @param refusing those of them that refused the request
     */
    public record Answers(
            Map<RunningService, List<DefinedEvent>> events, List<String> gaps, List<RunningService> refusing) {}

    private EventQuery(RunDirectory run, ServiceSelector selector, RecordingOptions options) throws IOException {
        this.run = run;
        waiting = new ArrayList<>(RunningServices.in(run).selectedBy(selector));
        request = Request.create("list", Drainer.NONE, run.path(), selector, options);
        owner = run.requests().putOwned(request);
    }

    /** Returns at once if no running service is selected. */
    public static Answers ask(RunDirectory run, ServiceSelector selector) throws IOException {
        return ask(run, selector, RecordingOptions.DEFAULTS);
    }

    /** Only those that know all of these options give a list. */
    public static Answers ask(RunDirectory run, ServiceSelector selector, RecordingOptions options) throws IOException {
        try (EventQuery query = new EventQuery(run, selector, options)) {
            while (!query.poll()) {
                LockSupport.parkNanos(POLL_PERIOD.toNanos());
            }
            return query.answers();
        }
    }

    /** Starts the query without waiting, for a caller that has other work meanwhile. */
    public static EventQuery start(RunDirectory run, ServiceSelector selector) throws IOException {
        return new EventQuery(run, selector, RecordingOptions.DEFAULTS);
    }

    /** Collects answers, and says whether the wait for them is over. */
    public boolean poll() {
        boolean late = System.nanoTime() - startNs > LIMIT.toNanos();
        waiting.removeIf(service -> collect(service, late));
        return waiting.isEmpty();
    }

    public Answers answers() {
        return answers;
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (owner) {
            run.requests().remove(request.id());
        }
    }

    private boolean collect(RunningService service, boolean late) {
        String gap;
        try {
            List<DefinedEvent> events = service.directory().definedEvents(request.id());
            if (events != null) {
                answers.events().put(service, events);
                return true;
            }
            gap = service.directory().refusal(request.id());
            if (gap != null) {
                answers.refusing().add(service);
            } else if (!service.directory().isAlive()) {
                gap = "it has ended";
            } else if (late) {
                gap = "it gave no answer in " + LIMIT.toSeconds() + " s, and may be suspended";
            }
        } catch (IOException e) {
            gap = PrivateFiles.describe(e);
        }
        if (gap != null) {
            answers.gaps().add("cannot list the events of " + service.describe() + ": " + gap);
        }
        return gap != null;
    }
}
