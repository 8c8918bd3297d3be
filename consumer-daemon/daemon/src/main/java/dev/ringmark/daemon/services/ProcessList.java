package dev.ringmark.daemon.services;

import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The JVMs that this user could trace, and the instances in them. */
public final class ProcessList {
    private ProcessList() {}

    /**
     * One JVM.
     *
     * @param instances in whichever run directory; empty if it has no Ringmark, or has defined no event
     * @param obstacle why no agent can be attached to it, or its instances cannot be read; otherwise null
     */
    public record Entry(
            LinuxJvm jvm,
            List<Instance> instances,
            @Nullable String obstacle) {}

    /** An instance, and whether a daemon serves its run directory. */
    public record Instance(RunningService service, boolean hasDaemon) {}

    /** {@code own} are the instances in {@code run}, this user's run directory. */
    public static List<Entry> read(RunDirectory run, RunningServices own) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (LinuxJvm jvm : LinuxJvm.all()) {
            List<Instance> instances = new ArrayList<>(instancesOf(jvm, run, own));
            try {
                for (RunDirectory other : RunDirectories.usedBy(jvm)) {
                    for (Instance found : instancesOf(jvm, other, RunningServices.in(other))) {
                        if (instances.stream()
                                .noneMatch(known -> known.service()
                                        .info()
                                        .equals(found.service().info()))) {
                            instances.add(found);
                        }
                    }
                }
                entries.add(new Entry(jvm, instances, TargetJvm.obstacleIn(jvm)));
            } catch (IOException e) {
                if (jvm.process().exists()) {
                    entries.add(new Entry(jvm, instances, PrivateFiles.describe(e)));
                }
            }
        }
        return entries;
    }

    /**
     * The JVMs that have no instance in that directory, but would match by name and labels. Those that name another
     * run directory are meant for other tools.
     */
    public static List<LinuxJvm> withoutInstance(RunDirectory run, ServiceSelector selector) throws IOException {
        if (!selector.processes().isEmpty()
                || (selector.services().isEmpty() && selector.labels().isEmpty())) {
            return List.of();
        }
        Set<String> known = RunningServices.in(run).live().stream()
                .map(service -> service.info().process())
                .collect(Collectors.toSet());
        List<LinuxJvm> matching = new ArrayList<>();
        for (LinuxJvm jvm : LinuxJvm.all()) {
            String configured = jvm.setting(RunDirectory.DIR_VARIABLE);
            if (!known.contains(jvm.identity())
                    && selector.selects(new InstanceInfo("", jvm.service(), jvm.labels(), "", 0, "", 0, "", ""))
                    && (configured.isEmpty()
                            || jvm.resolve(configured)
                                    .normalize()
                                    .toString()
                                    .equals(run.path().toString()))) {
                matching.add(jvm);
            }
        }
        return matching;
    }

    private static List<Instance> instancesOf(LinuxJvm jvm, RunDirectory run, RunningServices services)
            throws IOException {
        boolean hasDaemon = run.hasDaemon();
        return services.live().stream()
                .filter(service -> service.info().process().equals(jvm.identity()))
                .map(service -> new Instance(service, hasDaemon))
                .toList();
    }
}
