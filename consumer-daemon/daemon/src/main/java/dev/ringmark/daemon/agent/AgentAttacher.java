package dev.ringmark.daemon.agent;

import dev.ringmark.daemon.services.EventQuery;
import dev.ringmark.daemon.services.ProcessList;
import dev.ringmark.daemon.services.RunDirectories;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.daemon.services.TargetJvm;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Attaches the agent to the running JVMs that a request selects, if the request needs it. */
public final class AgentAttacher {
    private AgentAttacher() {}

    /**
     * Call it before the request is made, so that no ring fills meanwhile.
     *
     * @param problems told of each JVM that cannot be attached to, unless the request names JVMs by their ids
     * @throws IOException if a JVM that was named by its id cannot be attached to
     */
    public static void attachFor(Request request, RunDirectory run, Consumer<String> problems) throws IOException {
        if (!request.options().agent().needsAgent() || request.selector().launchedOnly()) {
            return;
        }
        for (String process : lackingOne(request.selector(), run)) {
            try {
                attach(process, request, run);
            } catch (IOException e) {
                if (!request.selector().processes().isEmpty()) {
                    throw e;
                }
                problems.accept(e.getMessage());
            }
        }
        for (String process : withOlderAgent(request, run)) {
            try {
                attach(process, request, run);
            } catch (IOException e) {
                problems.accept(e.getMessage());
            }
        }
    }

    /** A warning for each selected service that attaching would slow down badly. */
    public static List<String> slowdowns(RunDirectory run, ServiceSelector selector, RecordingOptions options)
            throws IOException {
        if (!options.agent().changesCode()) {
            return List.of();
        }
        List<String> slowdowns = new ArrayList<>();
        for (String process : lackingOne(selector, run)) {
            TargetJvm.withIdentity(process).map(TargetJvm::slowdown).ifPresent(slowdowns::add);
        }
        return slowdowns;
    }

    /** The processes whose {@code -javaagent} is of a release that does not know the request's options. */
    private static List<String> withOlderAgent(Request request, RunDirectory run) throws IOException {
        List<String> resident = residentAgents(RunningServices.in(run).selectedBy(request.selector()));
        if (resident.isEmpty()) {
            return List.of();
        }
        ServiceSelector theirs = new ServiceSelector(false, resident, List.of(), List.of());
        return residentAgents(EventQuery.ask(run, theirs, request.options()).refusing());
    }

    private static List<String> residentAgents(List<RunningService> services) {
        return services.stream()
                .map(RunningService::info)
                .filter(info -> info.agent().equals(InstanceInfo.RESIDENT))
                .map(InstanceInfo::process)
                .toList();
    }

    /** By its {@link InstanceInfo#process}. */
    static TargetJvm find(String process) throws IOException {
        return TargetJvm.withIdentity(process)
                .orElseThrow(
                        () -> new IOException(
                                "cannot attach to process " + process.split(" ", 2)[0]
                                        + ": it has ended, or is in a container that is not visible from here; start it with -javaagent"));
    }

    private static Set<String> lackingOne(ServiceSelector selector, RunDirectory run) throws IOException {
        List<RunningService> services = RunningServices.in(run).live();
        Set<String> processes = new LinkedHashSet<>(selector.processes());
        ProcessList.withoutInstance(run, selector).stream()
                .filter(jvm -> RunDirectories.isUsableBy(jvm, run))
                .forEach(jvm -> processes.add(jvm.identity()));
        for (RunningService service : services) {
            if (selector.selects(service.info())) {
                processes.add(service.info().process());
            }
        }
        for (RunningService service : services) {
            InstanceInfo info = service.info();
            if (!selector.selects(info) || info.agent().equals(InstanceInfo.RESIDENT)) {
                processes.remove(info.process());
            }
        }
        return processes;
    }

    private static void attach(String process, Request request, RunDirectory run) throws IOException {
        TargetJvm jvm = find(process);
        jvm.load(AgentJar.locate(), run, run.path().toString(), request.id());
        if (RunningServices.in(run).live().stream()
                .map(RunningService::info)
                .noneMatch(
                        info -> info.process().equals(process) && info.agent().equals(request.id()))) {
            throw new IOException(
                    "the agent did not start in process " + jvm.pid() + ", whose standard error says why");
        }
    }
}
