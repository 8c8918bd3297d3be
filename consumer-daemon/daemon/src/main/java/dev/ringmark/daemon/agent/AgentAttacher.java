package dev.ringmark.daemon.agent;

import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.daemon.services.TargetJvm;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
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
        for (String process :
                lackingOne(request.selector(), RunningServices.in(run).live())) {
            try {
                attach(process, request, run);
            } catch (IOException e) {
                if (!request.selector().processes().isEmpty()) {
                    throw e;
                }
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
        return lackingOne(selector, RunningServices.in(run).live()).stream()
                .flatMap(process -> TargetJvm.withIdentity(process).map(TargetJvm::slowdown).stream())
                .toList();
    }

    private static Set<String> lackingOne(ServiceSelector selector, List<RunningService> services) {
        Set<String> processes = new LinkedHashSet<>(selector.processes());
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
        String pid = process.split(" ", 2)[0];
        TargetJvm.withIdentity(process)
                .orElseThrow(() -> new IOException("cannot attach to process " + pid
                        + ": it has ended, or is in another container, where it needs -javaagent"))
                .load(AgentJar.locate(), run.path(), request.id());
        if (RunningServices.in(run).live().stream()
                .map(RunningService::info)
                .noneMatch(
                        info -> info.process().equals(process) && info.agent().equals(request.id()))) {
            throw new IOException("the agent did not start in process " + pid + ", whose standard error says why");
        }
    }
}
