package dev.ringmark.daemon.named;

import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.consumer.output.Spool;
import dev.ringmark.daemon.agent.AgentAttacher;
import dev.ringmark.daemon.agent.AgentNotes;
import dev.ringmark.daemon.kernel.KernelAccess;
import dev.ringmark.daemon.record.Deadline;
import dev.ringmark.daemon.services.HeartbeatWatch;
import dev.ringmark.daemon.services.Preflight;
import dev.ringmark.daemon.services.RequestResponses;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.options.EventSelection;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.FileLocks;
import dev.ringmark.relay.send.DeliveryWaiter;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.ring.KernelReading;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Starts, changes and stops named recordings. It only writes requests, so it never talks to the daemon. */
@SuppressWarnings("try") // A lock is held, not used.
public final class NamedRecordings {
    /** A script may have started the daemon just before. */
    private static final Duration DAEMON_WAIT = Duration.ofSeconds(2);

    private final RunDirectory run;
    private final RecordingNames requests;
    private final Consumer<String> messages;

    /** {@code messages} is told of warnings and summaries, and of failures that concern only one service. */
    public NamedRecordings(RunDirectory run, Consumer<String> messages) {
        this.run = run;
        this.messages = messages;
        requests = new RecordingNames(run);
    }

    /**
     * Starts it, and waits until the running services that it selects have answered. If all of those refuse, the
     * request is withdrawn. Whenever it throws, no recording has started.
     *
     * @throws IllegalArgumentException for a wrong name, or options that cannot work
     */
    public RequestResponses start(String name, Path output, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        return start(Request.create(name, Drainer.DAEMON, output, selector, options), null);
    }

    /** The same for one that goes to a relay. */
    public RequestResponses start(String name, LinkSettings link, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        Request request = Request.create(name, Drainer.DAEMON, run.path(), selector, options);
        return start(request.withOutput(Spools.pathFor(run, name, link)), link);
    }

    private RequestResponses start(Request request, @Nullable LinkSettings link) throws IOException {
        String name = request.name();
        ServiceSelector selector = request.selector();
        RecordingOptions options = request.options();
        requests.checkUnused(name);
        List<String> warnings = Preflight.check(run, selector, options);
        if (options.kernel() != null) {
            checkDaemon("read the kernel's events", "or leave --kernel out");
            // The daemon may have other rights than this command, so its answer counts where there will be one.
            if (RunningServices.in(run).selectedBy(selector).isEmpty()
                    && !options.agent().needsAgent()) {
                KernelAccess.check(options.kernel(), selector);
            }
        } else if (!options.storage().whenFull().overwrite()) {
            checkDaemon("write this recording", "or make it a flight recorder with --when-full overwrite");
        }
        Preflight.checkServices(run, selector, options).forEach(messages);
        if (link != null) {
            Spools.tryLink(link, name, messages);
        }
        AgentAttacher.attachFor(request, run, messages);
        try (FileLocks.Held _lock = requests.lock()) {
            requests.checkUnused(name);
            if (link == null) {
                OutputDirectory.prepare(request.output());
            } else {
                Spools.prepare(run, request, link);
            }
            run.requests().put(request);
        }
        warnings.forEach(messages);
        RequestResponses responses = awaitAnswers(request);
        responses.refusals().forEach(messages);
        responses.timeoutMessages().forEach(messages);
        if (responses.lacksAgent(request)) {
            withdraw(request.id());
            throw new IOException(name + " was not started, since every agent that it selects refuses");
        } else if (!responses.refusals().isEmpty()
                && responses.recording().isEmpty()
                && responses.silent().isEmpty()) {
            withdraw(request.id());
            throw new IOException(name + " was not started, since every service that it selects refuses");
        }
        if (options.kernel() != null) {
            checkKernelReaders(request, openRings(responses, request));
        }
        return responses;
    }

    /** Reports the services for which the kernel refuses the daemon, and withdraws the request if those are all. */
    private void checkKernelReaders(Request request, Map<RunningService, RecordingFiles> rings) throws IOException {
        awaitEach(new LinkedHashMap<>(rings), files -> files.rings().kernelReading() != KernelReading.NOT_YET);
        List<String> errors = new ArrayList<>();
        for (RecordingFiles files : rings.values()) {
            Optional.ofNullable(files.directory().kernelError()).ifPresent(errors::add);
        }
        errors.stream().distinct().forEach(messages);
        if (!errors.isEmpty() && errors.size() == rings.size()) {
            withdraw(request.id());
            throw new IOException(
                    request.name() + " was not started, since the daemon cannot read the kernel's events");
        }
    }

    /** Enables or disables events, and returns whether every running service has applied the change. */
    public boolean switchEvents(String name, EventSelection events, boolean enabled) throws IOException {
        Request changed;
        try (FileLocks.Held _lock = requests.lock()) {
            Request request = requests.get(name).readable();
            changed = request.withOptions(request.options().switching(events, enabled));
            run.requests().put(changed);
        }
        Map<RunningService, HeartbeatWatch> waiting = new LinkedHashMap<>();
        openRings(RequestResponses.to(changed, run), changed)
                .forEach((service, rings) -> waiting.put(service, new HeartbeatWatch(rings)));
        Preflight.checkSwitch(run, changed, events, enabled).forEach(messages);
        awaitEach(waiting, HeartbeatWatch::hasAppliedChange);
        waiting.keySet()
                .forEach(service -> messages.accept(
                        RequestResponses.silence(service.describe()) + "; it will follow when it runs again"));
        return waiting.isEmpty();
    }

    /** Ends it, and says whether every trace is finished. */
    public boolean stop(String name) throws IOException {
        RecordingNames.Named named;
        RecordingFinisher ending;
        try (FileLocks.Held _lock = requests.lock()) {
            named = requests.get(name);
            ending = new RecordingFinisher(run, named.id(), messages);
            run.requests().withdraw(named.id());
        }
        Request request = named.request();
        if (request != null && request.fromConfig()) {
            messages.accept(name + " is in the daemon's config file, and starts again when that is next read");
        }
        boolean finished = ending.await();
        if (ending.isEmpty()) {
            messages.accept("stopped " + name + ", for which no service was recording");
        }
        if (request != null && Spool.isSpool(request.output())) {
            finished &= DeliveryWaiter.awaitFinished(run, request.output(), messages);
        }
        run.sweep();
        return finished;
    }

    private void withdraw(String id) throws IOException {
        try (FileLocks.Held _lock = requests.lock()) {
            run.requests().withdraw(id);
        }
    }

    private void checkDaemon(String job, String lastResort) throws IOException {
        for (Deadline limit = Deadline.fromNow(DAEMON_WAIT); !run.hasDaemon(); Deadline.pause()) {
            if (limit.isOver()) {
                throw new IOException("no daemon is running for " + run.path() + " to " + job
                        + "; start 'ringmark daemon' first, use 'ringmark record', " + lastResort);
            }
        }
    }

    private RequestResponses awaitAnswers(Request request) throws IOException {
        RequestResponses responses = RequestResponses.to(request, run);
        Deadline limit = Deadline.fromNow(responses.limitFor(request));
        while (!responses.silent().isEmpty() && !limit.isOver()) {
            Deadline.pause();
            responses = RequestResponses.to(request, run);
        }
        awaitEach(
                openRings(responses, request),
                files -> HeartbeatWatch.hasBegun(files) || files.rings().isClosed());
        AgentNotes notes = new AgentNotes(messages);
        openRings(responses, request).values().forEach(files -> notes.follow(files, true));
        return responses;
    }

    private static Map<RunningService, RecordingFiles> openRings(RequestResponses responses, Request request) {
        Map<RunningService, RecordingFiles> rings = new LinkedHashMap<>();
        for (RunningService service : responses.recording()) {
            try {
                rings.put(service, service.directory().recording(request.id()).open());
            } catch (IOException endedOrDamaged) {
                // Then there is nothing to wait for.
            }
        }
        return rings;
    }

    /** Waits, and removes the services that are done or have died. Those that time out stay in the map. */
    private static <T> void awaitEach(Map<RunningService, T> waiting, Predicate<T> done) throws IOException {
        for (Deadline limit = Deadline.fromNow(RequestResponses.LIMIT); !limit.isOver(); Deadline.pause()) {
            for (RunningService service : List.copyOf(waiting.keySet())) {
                if (!service.directory().isAlive()) {
                    waiting.remove(service);
                }
            }
            waiting.values().removeIf(done);
            if (waiting.isEmpty()) {
                return;
            }
        }
    }
}
