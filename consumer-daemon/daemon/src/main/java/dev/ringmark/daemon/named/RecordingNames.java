package dev.ringmark.daemon.named;

import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The requests that outlive the command that made them, by name. Changing one requires the {@link #lock}. */
public final class RecordingNames {
    private static final Duration LOCK_WAIT = Duration.ofSeconds(10);

    private final RunDirectory run;

    /**
     * One named request.
     *
     * @param request null if this release cannot read it; {@code reason} then says why
     */
    record Named(String id, @Nullable Request request, String reason) {
        Request readable() throws IOException {
            if (request == null) {
                throw new IOException(reason);
            }
            return request;
        }
    }

    public RecordingNames(RunDirectory run) {
        this.run = run;
    }

    FileLocks.Held lock() throws IOException {
        FileLocks.Held lock = run.lockNames(LOCK_WAIT.toNanos());
        if (lock == null) {
            throw new IOException("another command has been changing the recordings in " + run.path() + " for "
                    + LOCK_WAIT.toSeconds() + " s, and may be suspended");
        }
        return lock;
    }

    SortedMap<String, Named> all() throws IOException {
        SortedMap<String, Named> all = new TreeMap<>();
        for (String id : run.requests().ids()) {
            try {
                Request request = run.requests().read(id);
                if (request.drainer() == Drainer.DAEMON) {
                    all.put(request.name(), new Named(id, request, ""));
                }
            } catch (IOException e) {
                // Another release made it. It keeps its name, and can be stopped.
                if (run.requests().exists(id) && !run.requests().hasOwner(id)) {
                    all.putIfAbsent(
                            id.replaceFirst("-[0-9a-f]{8}$", ""), new Named(id, null, PrivateFiles.describe(e)));
                }
            }
        }
        return all;
    }

    /**
     * Leaves out the requests of another release. Services that cannot read one report that, as does {@code status}.
     */
    public List<Request> readable() throws IOException {
        return all().values().stream()
                .map(Named::request)
                .filter(Objects::nonNull)
                .toList();
    }

    Named get(String name) throws IOException {
        SortedMap<String, Named> all = all();
        Named named = all.get(name);
        if (named == null) {
            checkNotOwned(name);
            throw unknown(name, all.keySet());
        }
        return named;
    }

    void checkUnused(String name) throws IOException {
        if (all().containsKey(name)) {
            throw new IOException("there is a recording named " + name + " already; choose another name, or end it with"
                    + " 'ringmark stop " + name + "'");
        }
    }

    /** Explains a name that {@code start} did not create. {@code ps} shows those too, so a user may well try one. */
    private void checkNotOwned(String name) throws IOException {
        for (RunningService service : RunningServices.in(run).live()) {
            for (RecordingInfo recording : service.recordings()) {
                if (recording.name().equals(name) && recording.drainer() != Drainer.DAEMON) {
                    throw new IOException("the recording " + name + " was not made by 'ringmark start', and belongs to "
                            + (recording.drainer() == Drainer.SERVICE
                                    ? service.describe() + " itself"
                                    : "a running command; end that with Ctrl-C or SIGTERM"));
                }
            }
        }
    }

    IOException unknown(String name, Collection<String> known) {
        return new IOException("there is no recording named " + name + "; "
                + (known.isEmpty() ? "none has been started in " + run.path() : "known: " + String.join(", ", known)));
    }
}
