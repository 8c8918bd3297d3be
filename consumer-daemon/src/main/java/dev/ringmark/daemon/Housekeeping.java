package dev.ringmark.daemon;

import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Retention;
import dev.ringmark.consumer.Summary;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * What the daemon does besides draining: it finishes what other consumers left, passes on refusals, and keeps the
 * traces of idle recordings within their limits. For one thread.
 */
final class Housekeeping {
    /** A round costs a dozen system calls for each service. */
    static final long PERIOD_NS = TimeUnit.SECONDS.toNanos(2);

    private final RunDirectory run;
    private final DaemonLog log;
    private final Lanes lanes;
    private Map<Path, Boolean> foreign = Map.of();
    private Map<String, Retention> retentions = Map.of();

    Housekeeping(RunDirectory run, DaemonLog log, Lanes lanes) {
        this.run = run;
        this.log = log;
        this.lanes = lanes;
    }

    void round() {
        try {
            List<Request> named = NamedRequests.readable(run);
            Set<String> idle = new HashSet<>(named.stream().map(Request::id).toList());
            Map<Path, Boolean> seen = new HashMap<>();
            for (InstanceDirectory instance : run.instances()) {
                Set<String> answered = new HashSet<>();
                for (RecordingDirectory recording : instance.recordings()) {
                    answered.add(recording.id());
                    seen.put(recording.path(), isForeign(recording));
                }
                idle.removeAll(answered);
                named.stream()
                        .filter(request -> !answered.contains(request.id()))
                        .forEach(request -> passOnRefusal(instance, request));
            }
            foreign = seen;
            for (RecordingDirectory orphan :
                    seen.containsValue(true) ? Recovery.orphans(run) : List.<RecordingDirectory>of()) {
                if (seen.getOrDefault(orphan.path(), false)) {
                    lanes.runUnlessBusy(orphan, () -> finish(orphan));
                }
            }
            retain(named.stream().filter(request -> idle.contains(request.id())).toList());
            run.sweep();
        } catch (IOException e) {
            log.problem("cannot tidy " + run.path() + ": " + PrivateFiles.describe(e));
        }
    }

    /** Whether it is another consumer's. That never changes, so its description is read once. */
    private boolean isForeign(RecordingDirectory recording) {
        try {
            Boolean known = foreign.get(recording.path());
            return known != null ? known : recording.info().drainer() != Drainer.DAEMON;
        } catch (IOException unreadable) {
            // The collector reports it.
            return false;
        }
    }

    private void passOnRefusal(InstanceDirectory instance, Request request) {
        try {
            String reason = instance.refusal(request.id());
            if (reason != null) {
                InstanceInfo info = instance.info();
                log.problem(info.service() + "[" + info.pid() + "] does not record for " + request.name() + ": "
                        + reason.strip());
            }
        } catch (IOException goneOrOfAnotherRelease) {
            // Status shows the latter.
        }
    }

    private void finish(RecordingDirectory orphan) {
        try {
            RecordingFiles files = orphan.open();
            if (!Recovery.reachesOutput(files)) {
                log.problem("the rings in " + orphan.path() + " belong to a trace in "
                        + files.info().output() + ", which is not there; save them with 'ringmark recover -o DIR'");
                return;
            }
            Summary trace = Recovery.finish(files, null, log::problem);
            if (trace != null) {
                log.outcome("recovered", trace);
            }
        } catch (IOException e) {
            if (orphan.exists()) {
                log.problem("cannot recover " + orphan.path() + " yet: " + PrivateFiles.describe(e));
            }
        }
    }

    /** While a recording has rings, their consumer does this. */
    private void retain(List<Request> idle) {
        Map<String, Retention> kept = new HashMap<>();
        for (Request request : idle) {
            Retention retention = retentions.containsKey(request.id())
                    ? retentions.get(request.id())
                    : Retention.of(
                            request.output(),
                            request.family(),
                            request.options().storage(),
                            log::problem);
            if (retention != null) {
                kept.put(request.id(), retention);
                lanes.runUnlessBusy(retention, retention::apply);
            }
        }
        retentions = kept;
    }
}
