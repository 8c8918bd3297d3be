package dev.ringmark.daemon.status;

import dev.ringmark.filter.NearestNames;
import dev.ringmark.format.LossCause;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.ring.RingCounters;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The recordings of a run directory at about one moment.
 *
 * @param errors the oldest first
 */
public record RunStatus(
        Path directory,
        boolean hasDaemon,
        List<Recording> recordings,
        List<Spools.Status> spools,
        List<Problem> errors) {
    /** Long enough for ten heartbeats, and short enough to wait for. */
    private static final long RATE_PERIOD_MS = 500;

    /** What is happening to one process's rings. Scripts depend on the labels. */
    public enum State {
        /** The process lives, and its rings are drained or need not be. */
        RECORDING,
        /** The process lives, but no consumer has its rings, so they fill up. */
        WAITING,
        /** Nothing more is written, and a running consumer will finish the trace. */
        FINISHING,
        /** Nothing more is written, and the rings wait for {@code recover} or a daemon. */
        LEFTOVER,
        /** The rings cannot be read. */
        DAMAGED,
        /** Somebody deleted the file that tells whether the process lives. */
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A request and its answers, or rings that have no request.
     *
     * @param description null if neither the request nor any of its rings can be read
     * @param requested false once it has been stopped, and for one that a service started itself
     */
    public record Recording(
            String id,
            String name,
            @Nullable Description description,
            boolean requested,
            List<Rings> processes,
            List<Refusal> refusals) {}

    /** What a recording's request and its rings both say. */
    public record Description(Drainer drainer, Path output, RecordingOptions options, boolean fromConfig) {}

    /** An instance's identity. One whose description cannot be read has an empty service and the process id 0. */
    public record Who(String instance, String service, String labels, String host, long pid) {
        /** As in {@code shop[4242]}. */
        public String label() {
            return pid == 0 ? "instance " + instance : service + "[" + pid + "]";
        }
    }

    /**
     * One instance's part in a recording.
     *
     * @param counters null if they are damaged, and then {@code damage} says how
     * @param readNs when the counters were read, on this process's clock
     * @param eventsPerSecond 0 unless it was measured
     */
    public record Rings(
            Who who,
            Path path,
            State state,
            @Nullable RingCounters counters,
            @Nullable String damage,
            long readNs,
            double eventsPerSecond) {
        /** The counts of lost events, or with {@code skips} of skipped ones, for the causes that have any. */
        public Map<LossCause, Long> missing(boolean skips) {
            Map<LossCause, Long> missing = new EnumMap<>(LossCause.class);
            if (counters != null) {
                missing.putAll(counters.missing());
            }
            missing.entrySet().removeIf(cause -> cause.getKey().isSkip() != skips || cause.getValue() == 0);
            return missing;
        }

        public long total(boolean skips) {
            return missing(skips).values().stream().mapToLong(Long::longValue).sum();
        }

        private Rings since(@Nullable Rings earlier) {
            if (earlier == null || earlier.counters == null || counters == null) {
                return this;
            }
            double rate = Math.max(0, counters.events() - earlier.counters.events()) * 1e9 / (readNs - earlier.readNs);
            return new Rings(who, path, state, counters, damage, readNs, rate);
        }
    }

    /** A living instance that a request selects, but that cannot record. */
    public record Refusal(Who who, String reason) {}

    /** Something that went wrong in a service, or in the daemon or the run directory if {@code who} is null. */
    public record Problem(long timeMs, @Nullable Who who, String message) {}

    /** Reads it once, which gives no rates. */
    public static RunStatus read(RunDirectory run) throws IOException {
        return new StatusReader(run).read();
    }

    /** Reads it twice, half a second apart, unless there are no rings. */
    public static RunStatus measure(RunDirectory run) throws IOException, InterruptedException {
        RunStatus first = read(run);
        Map<Path, Rings> earlier = new HashMap<>();
        first.recordings.forEach(recording -> recording.processes().forEach(rings -> earlier.put(rings.path(), rings)));
        if (earlier.isEmpty()) {
            return first;
        }
        Thread.sleep(RATE_PERIOD_MS);
        RunStatus second = read(run);
        List<Recording> measured = second.recordings.stream()
                .map(recording -> new Recording(
                        recording.id(),
                        recording.name(),
                        recording.description(),
                        recording.requested(),
                        recording.processes().stream()
                                .map(rings -> rings.since(earlier.get(rings.path())))
                                .toList(),
                        recording.refusals()))
                .toList();
        return new RunStatus(second.directory, second.hasDaemon, measured, second.spools, second.errors);
    }

    /** Only the recordings with that name or id, and no errors of services that have no part in them. */
    public RunStatus named(String name) throws IOException {
        List<Recording> found = recordings.stream()
                .filter(recording ->
                        recording.name().equals(name) || recording.id().equals(name))
                .toList();
        if (found.isEmpty()) {
            throw new IOException("there is no recording named " + name + " in " + directory
                    + NearestNames.suggest(
                            name, recordings.stream().map(Recording::name).toList()));
        }
        Set<Who> involved = new HashSet<>();
        for (Recording recording : found) {
            recording.processes().forEach(rings -> involved.add(rings.who()));
            recording.refusals().forEach(refusal -> involved.add(refusal.who()));
        }
        return new RunStatus(
                directory,
                hasDaemon,
                found,
                spools.stream()
                        .filter(spool -> found.stream()
                                .anyMatch(recording -> recording.name().equals(spool.recording())))
                        .toList(),
                errors.stream()
                        .filter(error -> error.who() == null || involved.contains(error.who()))
                        .toList());
    }
}
