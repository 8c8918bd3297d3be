package dev.ringmark.daemon;

import dev.ringmark.consumer.BackgroundThreads;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.daemon.config.ConfigException;
import dev.ringmark.daemon.config.ConfigFile;
import dev.ringmark.daemon.kernel.KernelAccess;
import dev.ringmark.daemon.named.RecordingNames;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.relay.send.Spools;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Makes the named requests agree with a config file. */
final class ConfigReconciler {
    private static final long NAMES_WAIT_NS = TimeUnit.SECONDS.toNanos(10);

    /** A service closes its rings within a tick, unless it is suspended. */
    private static final long STOP_WAIT_NS = TimeUnit.SECONDS.toNanos(3);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final RunDirectory run;

    /** Earlier requests that the file no longer has in that form. */
    private final List<Request> outdated = new ArrayList<>();

    private final List<Request> fresh = new ArrayList<>();
    private final List<String> changes = new ArrayList<>();

    private ConfigReconciler(RunDirectory run) {
        this.run = run;
    }

    /** Returns a summary of what changed. After a {@link ConfigException}, nothing has changed. */
    static String apply(RunDirectory run, ConfigFile config) throws IOException {
        try (FileLocks.Held names = run.lockNames(NAMES_WAIT_NS)) {
            if (names == null) {
                throw new IOException("cannot follow " + config.path() + ": another command keeps the names in "
                        + run.path() + " locked");
            }
            ConfigReconciler plan = new ConfigReconciler(run);
            plan.compare(config);
            plan.carryOut();
            return plan.changes.isEmpty() ? "nothing has changed" : String.join(", ", plan.changes);
        }
    }

    private void compare(ConfigFile config) throws IOException {
        Map<String, Request> running = new TreeMap<>();
        new RecordingNames(run).readable().forEach(request -> running.put(request.name(), request));
        List<ConfigFile.Section> starting = new ArrayList<>();
        for (ConfigFile.Section section : config.sections()) {
            Request wanted = requestOf(section);
            Request earlier = running.remove(wanted.name());
            if (earlier != null && !earlier.fromConfig()) {
                throw new ConfigException(
                        config.path(),
                        section.line(),
                        "'ringmark start' has taken the name " + wanted.name() + "; rename the section, or run"
                                + " 'ringmark stop " + wanted.name() + "'");
            } else if (earlier == null || !isSame(earlier, wanted)) {
                starting.add(section);
                outdated.addAll(earlier == null ? List.of() : List.of(earlier));
                changes.add((earlier == null ? "started " : "restarted ") + wanted.name());
            }
        }
        for (Request removed : running.values()) {
            if (removed.fromConfig()) {
                outdated.add(removed);
                changes.add("stopped " + removed.name());
            }
        }
        for (ConfigFile.Section section : config.sections()) {
            try {
                KernelAccess.check(
                        section.request().options().kernel(), section.request().selector());
                LinkSettings link = section.link();
                if (link != null) {
                    // Also for a recording that keeps running, since its credentials may have changed.
                    Spools.prepare(run, requestOf(section), link);
                } else if (starting.contains(section)) {
                    OutputDirectory.prepare(section.request().output());
                }
            } catch (IOException e) {
                throw new ConfigException(config.path(), section.line(), PrivateFiles.describe(e));
            }
        }
        starting.forEach(section -> fresh.add(requestOf(section)));
    }

    private Request requestOf(ConfigFile.Section section) {
        Request request = section.request();
        LinkSettings link = section.link();
        return link == null ? request : request.withOutput(Spools.pathFor(run, request.name(), link));
    }

    /** Ignores what {@code enable} and {@code disable} have changed since the start. */
    private static boolean isSame(Request one, Request other) {
        return one.output().equals(other.output())
                && one.selector().equals(other.selector())
                && one.options().given().equals(other.options().given());
    }

    /** Stops the old recordings first: shared memory may have no room for both, and no event belongs in two traces. */
    private void carryOut() throws IOException {
        for (Request request : outdated) {
            run.requests().remove(request.id());
        }
        long startNs = System.nanoTime();
        while (!fresh.isEmpty() && hasOutdatedRings() && System.nanoTime() - startNs < STOP_WAIT_NS) {
            BackgroundThreads.pause(POLL_NS);
        }
        for (Request request : fresh) {
            run.requests().put(request);
        }
    }

    private boolean hasOutdatedRings() throws IOException {
        return run.instances().stream()
                .anyMatch(instance -> outdated.stream()
                        .anyMatch(request -> instance.recording(request.id()).exists()));
    }
}
