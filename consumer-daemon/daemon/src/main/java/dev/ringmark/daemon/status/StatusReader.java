package dev.ringmark.daemon.status;

import dev.ringmark.daemon.status.RunStatus.Description;
import dev.ringmark.daemon.status.RunStatus.Problem;
import dev.ringmark.daemon.status.RunStatus.Recording;
import dev.ringmark.daemon.status.RunStatus.Refusal;
import dev.ringmark.daemon.status.RunStatus.Rings;
import dev.ringmark.daemon.status.RunStatus.State;
import dev.ringmark.daemon.status.RunStatus.Who;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.ring.RingCounters;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.ErrorLog;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes one pass over a run directory. Any file may go away meanwhile, and none is mapped. */
final class StatusReader {
    private static final Comparator<Who> ORDER =
            Comparator.comparing(Who::service).thenComparingLong(Who::pid).thenComparing(Who::instance);

    private final RunDirectory run;
    private final boolean hasDaemon;
    private final List<String> requestIds;
    private final Map<String, Recording> byId = new HashMap<>();
    private final List<Problem> errors = new ArrayList<>();

    StatusReader(RunDirectory run) throws IOException {
        this.run = run;
        hasDaemon = run.hasDaemon();
        requestIds = run.requests().ids();
    }

    RunStatus read() throws IOException {
        requestIds.forEach(this::readRequest);
        readErrors(run.daemonErrors(), null);
        for (InstanceDirectory instance : run.instances()) {
            try {
                readInstance(instance);
            } catch (IOException e) {
                noteUnreadable(instance.path(), e);
            }
        }
        for (Recording recording : byId.values()) {
            recording.processes().sort(Comparator.comparing(Rings::who, ORDER));
            recording.refusals().sort(Comparator.comparing(Refusal::who, ORDER));
        }
        List<Spools.Status> spools = new ArrayList<>();
        for (Path spool : Spools.list(run)) {
            try {
                spools.add(Spools.status(spool));
            } catch (IOException e) {
                noteUnreadable(spool, e);
            }
        }
        errors.sort(Comparator.comparingLong(Problem::timeMs));
        return new RunStatus(
                run.path(),
                hasDaemon,
                byId.values().stream()
                        .sorted(Comparator.comparing(Recording::name).thenComparing(Recording::id))
                        .toList(),
                spools,
                errors);
    }

    private void readRequest(String id) {
        try {
            Request request = run.requests().read(id);
            if (request.drainer() != Drainer.NONE && !run.requests().isAbandoned(id)) {
                Description description =
                        new Description(request.drainer(), request.output(), request.options(), request.fromConfig());
                byId.put(
                        id, new Recording(id, request.name(), description, true, new ArrayList<>(), new ArrayList<>()));
            }
        } catch (IOException e) {
            noteUnreadable(run.path().resolve(RunDirectory.REQUESTS).resolve(id), e);
        }
    }

    private void readInstance(InstanceDirectory instance) throws IOException {
        Who who = whoIs(instance);
        boolean alive = instance.isAlive();
        boolean dead = !alive && instance.isDead();
        for (RecordingDirectory recording : instance.recordings()) {
            readRings(recording, who, alive, dead);
        }
        for (String id : alive ? requestIds : List.<String>of()) {
            Recording recording = byId.get(id);
            String reason = recording == null ? null : instance.refusal(id);
            if (recording != null && reason != null) {
                recording.refusals().add(new Refusal(who, reason.strip()));
            }
        }
        readErrors(instance.errors(), who);
    }

    private Who whoIs(InstanceDirectory instance) {
        try {
            InstanceInfo info = instance.info();
            return new Who(info.id(), info.service(), info.labels(), info.host(), info.pid());
        } catch (IOException e) {
            noteUnreadable(instance.path().resolve("info"), e);
            return new Who(instance.id(), "", "", "", 0);
        }
    }

    private void readRings(RecordingDirectory directory, Who who, boolean alive, boolean dead) {
        RecordingInfo info = null;
        Rings rings;
        try {
            info = directory.info();
            RingCounters counters = directory.counters();
            long readNs = System.nanoTime();
            State state = dead || counters.closed()
                    ? stateOfEnded(directory, info, alive)
                    : alive ? stateOfLive(directory, info) : State.UNKNOWN;
            rings = new Rings(who, directory.path(), state, counters, null, readNs, 0);
        } catch (IOException | RuntimeException e) {
            rings = new Rings(who, directory.path(), State.DAMAGED, null, PrivateFiles.describe(e), 0, 0);
        }
        if (directory.exists()) {
            recordingOf(directory.id(), info).processes().add(rings);
        }
    }

    private static State stateOfLive(RecordingDirectory directory, RecordingInfo info) throws IOException {
        return info.overwrites() || directory.isClaimed() ? State.RECORDING : State.WAITING;
    }

    private State stateOfEnded(RecordingDirectory directory, RecordingInfo info, boolean alive) throws IOException {
        boolean awaited = (info.drainer() == Drainer.DAEMON && hasDaemon)
                || (info.drainer() == Drainer.COMMAND && run.requests().hasOwner(directory.id()))
                || (info.drainer() == Drainer.SERVICE && alive);
        return awaited || directory.isClaimed() ? State.FINISHING : State.LEFTOVER;
    }

    private Recording recordingOf(String id, @Nullable RecordingInfo info) {
        return byId.computeIfAbsent(
                id,
                unknown -> new Recording(
                        id,
                        info == null ? id : info.name(),
                        info == null ? null : new Description(info.drainer(), info.output(), info.options(), false),
                        false,
                        new ArrayList<>(),
                        new ArrayList<>()));
    }

    private void readErrors(ErrorLog log, @Nullable Who who) {
        try {
            log.read().forEach(problem -> errors.add(new Problem(problem.timeMs(), who, problem.message())));
        } catch (IOException e) {
            errors.add(new Problem(
                    System.currentTimeMillis(), who, "cannot read its errors: " + PrivateFiles.describe(e)));
        }
    }

    private void noteUnreadable(Path file, IOException failure) {
        if (Files.exists(file)) {
            errors.add(new Problem(
                    file.toFile().lastModified(), null, "cannot read " + file + ": " + PrivateFiles.describe(failure)));
        }
    }
}
