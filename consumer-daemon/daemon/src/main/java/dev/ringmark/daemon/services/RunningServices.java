package dev.ringmark.daemon.services;

import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The instances in a run directory at one moment.
 *
 * @param live by service, then oldest first
 * @param unreadable those that are alive, but that this release cannot work with
 * @param deadWithRings those that have died, and whose traces nobody has finished yet
 */
public record RunningServices(
        List<RunningService> live, List<Unreadable> unreadable, List<InstanceDirectory> deadWithRings) {
    private static final int MAX_NAMED = 8;

    /** Most likely an instance of a release with another run directory layout. */
    public record Unreadable(InstanceDirectory directory, String reason) {
        public String describe() {
            return "instance " + RunningService.shortId(directory.id()) + " cannot be traced: " + reason;
        }
    }

    public static RunningServices in(RunDirectory run) throws IOException {
        RunningServices found = new RunningServices(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (InstanceDirectory instance : run.instances()) {
            found.add(instance);
        }
        found.live.sort(
                Comparator.comparing((RunningService service) -> service.info().service())
                        .thenComparingLong(service -> service.info().startedMs()));
        return found;
    }

    public List<RunningService> selectedBy(ServiceSelector selector) {
        return live.stream().filter(service -> selector.selects(service.info())).toList();
    }

    /** A sentence for when a selector matches nothing. */
    public String describeRunning() {
        List<String> names = live.stream()
                .map(service -> service.info().service()
                        + (service.info().labels().isEmpty()
                                ? ""
                                : " [" + service.info().labels() + "]"))
                .distinct()
                .toList();
        return names.isEmpty()
                ? "no traceable process is running"
                : "running: " + String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMED)))
                        + (names.size() > MAX_NAMED ? " and others" : "");
    }

    private void add(InstanceDirectory instance) throws IOException {
        if (instance.isAlive()) {
            try {
                live.add(new RunningService(instance, instance.info()));
            } catch (IOException e) {
                if (instance.isAlive()) {
                    unreadable.add(new Unreadable(instance, PrivateFiles.describe(e)));
                }
            }
        } else if (instance.isDead() && !instance.recordings().isEmpty()) {
            deadWithRings.add(instance);
        }
    }
}
