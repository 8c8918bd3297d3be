package dev.ringmark.daemon;

import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.Retention;
import dev.ringmark.daemon.named.RecordingNames;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.send.Senders;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What the daemon does besides draining: it finishes the traces that other consumers left, logs services' refusals, and
 * applies retention to idle recordings. Not thread-safe.
 */
final class Housekeeping {
    static final long PERIOD_NS = TimeUnit.SECONDS.toNanos(2);

    /** A round costs a dozen system calls for each service, so rounds are rare while nothing changes. */
    private static final int IDLE_PERIODS = 15;

    /** A service takes a moment to answer or refuse a request. */
    private static final int ROUNDS_AFTER_CHANGE = 3;

    private final RunDirectory run;
    private final DaemonLog log;
    private final KeyedExecutor executor;
    private final Senders senders;
    private Map<RecordingDirectory, Boolean> foreign = Map.of();
    private Map<String, Retention> retentions = Map.of();
    private List<Long> stamps = List.of();
    private long periodsUnchanged;

    Housekeeping(RunDirectory run, DaemonLog log, KeyedExecutor executor, Senders senders) {
        this.senders = senders;
        this.run = run;
        this.log = log;
        this.executor = executor;
    }

    void roundIfDue() {
        executor.runUnlessBusy(senders, senders::update);
        List<Long> now = Stream.of("instances", RunDirectory.REQUESTS)
                .map(name -> run.path().resolve(name).toFile().lastModified())
                .toList();
        periodsUnchanged = now.equals(stamps) ? periodsUnchanged + 1 : 0;
        stamps = now;
        if (periodsUnchanged < ROUNDS_AFTER_CHANGE || periodsUnchanged % IDLE_PERIODS == 0) {
            round();
        } else {
            finishOrphans();
            applyRetention();
        }
    }

    private void round() {
        try {
            List<Request> named = new RecordingNames(run).readable();
            Set<String> idle = new HashSet<>(named.stream().map(Request::id).toList());
            Map<RecordingDirectory, Boolean> seen = new HashMap<>();
            for (InstanceDirectory instance : run.instances()) {
                Set<String> answered = new HashSet<>();
                for (RecordingDirectory recording : instance.recordings()) {
                    answered.add(recording.id());
                    seen.put(recording, isForeign(recording));
                }
                idle.removeAll(answered);
                named.stream()
                        .filter(request -> !answered.contains(request.id()))
                        .forEach(request -> passOnRefusal(instance, request));
            }
            foreign = seen;
            finishOrphans();
            retain(named.stream().filter(request -> idle.contains(request.id())).toList());
            run.sweep();
        } catch (IOException e) {
            report(e);
        }
    }

    /** Usually it finds only that every recording still has its consumer. */
    private void finishOrphans() {
        try {
            boolean unclaimed = false;
            for (Map.Entry<RecordingDirectory, Boolean> entry : foreign.entrySet()) {
                unclaimed |= entry.getValue()
                        && entry.getKey().exists()
                        && !entry.getKey().isClaimed();
            }
            for (RecordingDirectory orphan : unclaimed ? Recovery.orphans(run) : List.<RecordingDirectory>of()) {
                if (foreign.getOrDefault(orphan, false)) {
                    executor.runUnlessBusy(orphan, () -> finish(orphan));
                }
            }
        } catch (IOException e) {
            report(e);
        }
    }

    private void report(IOException failure) {
        log.problem("cannot tidy " + run.path() + ": " + PrivateFiles.describe(failure));
    }

    /** Whether it is another consumer's. That never changes, so its description is read once. */
    private boolean isForeign(RecordingDirectory recording) {
        try {
            Boolean known = foreign.get(recording);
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
            // The status command reports an instance of another release.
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
                run.sweep();
            }
        } catch (IOException e) {
            if (orphan.exists()) {
                log.problem("cannot recover " + orphan.path() + " yet: " + PrivateFiles.describe(e));
            }
        }
    }

    /** Applies retention to recordings without rings. While a recording has rings, their consumer does it. */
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
            }
        }
        retentions = kept;
        applyRetention();
    }

    private void applyRetention() {
        retentions.values().forEach(retention -> executor.runUnlessBusy(retention, retention::apply));
    }
}
