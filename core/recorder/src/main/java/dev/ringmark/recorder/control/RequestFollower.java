package dev.ringmark.recorder.control;

import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.registry.Registry;
import dev.ringmark.recorder.registry.WriterPreloader;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RequestFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this instance's recordings in step with the requests in the run directory. Guarded by {@link RecordingControl}.
 */
final class RequestFollower {
    private static final String RECORD_ENDED = "the ringmark command that launched this process has ended";

    private static final long EXPECTING_NS = TimeUnit.SECONDS.toNanos(2);

    /** A command attaches to each of its services in turn, and only then makes its request. */
    private static final long ATTACHED_WAIT_NS = TimeUnit.SECONDS.toNanos(60);

    private final @Nullable String token;
    private final InstanceRegistration registration;
    private final RunningRecordings running;
    private final Registry registry;
    private final StderrMessages messages;

    /** Requests that need no further action: they are for other instances, or were refused, served or ended. */
    private final Set<String> handled = new HashSet<>();

    private final Map<String, RequestedRecording> requestedRecordings = new LinkedHashMap<>();

    /** Closed recordings whose rings no consumer has removed yet. */
    private final List<RequestedRecording> closed = new ArrayList<>();

    private final long createdNs = System.nanoTime();
    private long askedNs = createdNs - EXPECTING_NS;
    private boolean attachedRequestSeen;
    private boolean isStarting;

    RequestFollower(
            @Nullable String token,
            InstanceRegistration registration,
            RunningRecordings running,
            Registry registry,
            StderrMessages messages) {
        this.token = token;
        this.registration = registration;
        this.running = running;
        this.registry = registry;
        this.messages = messages;
    }

    /** Both the running and the closed ones. */
    List<RequestedRecording> requestedRecordings() {
        List<RequestedRecording> all = new ArrayList<>(requestedRecordings.values());
        all.addAll(closed);
        return all;
    }

    /** Whether a command has just asked for the list of events, as it does before it records. */
    boolean expectsRequest() {
        return System.nanoTime() - askedNs < EXPECTING_NS;
    }

    /** Whether an agent that was attached for that request has nothing left to do, or has timed out waiting for it. */
    boolean isDoneWith(String id) {
        try {
            RequestFiles files = registration.runDirectory().requests();
            boolean isActive = files.exists(id) && !files.isAbandoned(id);
            attachedRequestSeen |= isActive || handled.contains(id);
            boolean expected = !attachedRequestSeen && System.nanoTime() - createdNs < ATTACHED_WAIT_NS;
            return !isActive && !expected && requestedRecordings().isEmpty();
        } catch (IOException unusable) {
            return requestedRecordings().isEmpty();
        }
    }

    /** Reads the requests for the first time. */
    void start() throws IOException {
        RunDirectory run = registration.runDirectory();
        if (token != null && (!run.requests().exists(token) || run.requests().isAbandoned(token))) {
            messages.add("not recording: " + RECORD_ENDED + ", or uses another run directory than " + run.path());
        }
        isStarting = true;
        try {
            follow(true);
        } finally {
            isStarting = false;
        }
    }

    /**
     * Reads the requests again.
     *
     * @param mayStart false once the process is ending
     */
    void follow(boolean mayStart) throws IOException {
        RunDirectory run = registration.runDirectory();
        List<String> ids = run.requests().ids();
        for (RequestedRecording requested : List.copyOf(requestedRecordings.values())) {
            // If the recording's directory is gone too, the run directory was wiped; nobody withdrew the request.
            if (!ids.contains(requested.id())
                    && !run.requests().exists(requested.id())
                    && requested.directory().exists()) {
                close(requested);
            }
        }
        for (String id : List.copyOf(handled)) {
            if (!ids.contains(id)) {
                handled.remove(id);
                registration.forget(id);
            }
        }
        for (String id : ids) {
            RequestedRecording requested = requestedRecordings.get(id);
            if (requested != null) {
                applySwitches(run, requested);
            } else if (mayStart && !handled.contains(id)) {
                consider(run, id);
                handled.add(id);
            }
        }
    }

    void tick() throws IOException {
        for (RequestedRecording requested : List.copyOf(requestedRecordings.values())) {
            if (!running.has(requested.recording()) || requested.shouldClose()) {
                close(requested);
            } else {
                requested.serveTriggerIfUnattended();
            }
        }
        for (Iterator<RequestedRecording> waiting = closed.iterator(); waiting.hasNext(); ) {
            if (waiting.next().finishIfUnattended()) {
                waiting.remove();
            }
        }
    }

    void close(RequestedRecording requested) {
        if (requestedRecordings.remove(requested.id()) != null) {
            running.switchOff(requested.recording());
            requested.noteClosed();
            closed.add(requested);
        }
    }

    private void consider(RunDirectory run, String id) {
        boolean ours = id.equals(token);
        try {
            Request request = run.requests().read(id);
            ours = (ours || !request.selector().launchedOnly()) && request.isFor(registration.info());
            if (!ours || (request.drainer() != Drainer.DAEMON && run.requests().isAbandoned(id))) {
                return;
            }
            if (request.drainer() == Drainer.NONE) {
                registration.enter().listEvents(id, registry.describe());
                // Commands list events just before they record, and preloading is a third of the time to start.
                WriterPreloader.runOnce();
                askedNs = System.nanoTime();
            } else {
                record(run, request);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            refuse(run, id, ours, PrivateFiles.describe(e));
        }
    }

    private void record(RunDirectory run, Request request) throws IOException {
        List<Source> sources = running.prepare(request.options());
        RequestedRecording requested = new RequestedRecording(run, registration.allocate(request), messages);
        handled.add(request.id());
        requestedRecordings.put(request.id(), requested);
        // A service's start-up waits only for the command that launched it.
        if (!isStarting || request.id().equals(token)) {
            requested.awaitKernelReader();
        }
        running.switchOn(requested.recording(), sources);
        running.dumpStateSoon();
    }

    /** An unreadable request may be for other instances, so then only the requester is told, not standard error. */
    private void refuse(RunDirectory run, String id, boolean ours, String reason) {
        try {
            if (ours && run.requests().exists(id)) {
                messages.add("not recording" + (id.equals(token) ? "" : " for " + id) + ": " + reason);
            }
            registration.enter().refuse(id, reason);
        } catch (IOException noRoom) {
            // The refusal file is best effort.
        }
    }

    private void applySwitches(RunDirectory run, RequestedRecording requested) {
        try {
            RecordingOptions options = run.requests().read(requested.id()).options();
            if (!options.switches().equals(requested.recording().options().switches())) {
                registry.switchAs(requested.recording(), options);
                running.dumpStateSoon();
            }
        } catch (NoSuchFileException justWithdrawn) {
            // The next follow() closes it.
        } catch (IOException e) {
            messages.addOnce("recording " + requested.id() + " goes on unchanged: " + PrivateFiles.describe(e));
        }
    }
}
