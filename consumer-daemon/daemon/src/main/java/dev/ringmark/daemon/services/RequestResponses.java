package dev.ringmark.daemon.services;

import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the running services that a request selects have answered it so far.
 *
 * @param refusals a sentence for each service that does not record
 */
public record RequestResponses(List<RunningService> recording, List<String> refusals, List<RunningService> silent) {
    /** A service answers within a tick and the time to fill its rings, unless it is suspended or starved. */
    public static final Duration LIMIT = Duration.ofSeconds(10);

    public static RequestResponses to(Request request, RunDirectory run) throws IOException {
        RequestResponses responses = new RequestResponses(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<RunningService> live = RunningServices.in(run).live();
        Set<String> attachedTo = live.stream()
                .filter(service -> service.info().agent().equals(request.id()))
                .map(service -> service.info().process())
                .collect(Collectors.toSet());
        for (RunningService service : live) {
            // An attached agent stands in for a resident one that is too old for the request.
            boolean isReplaced = service.info().agent().equals(InstanceInfo.RESIDENT)
                    && attachedTo.contains(service.info().process());
            if (isReplaced || !request.isFor(service.info())) {
                continue;
            }
            String refusal = service.directory().refusal(request.id());
            if (service.directory().recording(request.id()).exists()) {
                responses.recording.add(service);
            } else if (refusal != null) {
                responses.refusals.add(service.describe() + " refuses: " + refusal.strip()
                        + (refusal.contains("cannot follow the request")
                                ? "; that Ringmark's own events are left out until it is upgraded"
                                : ""));
            } else {
                responses.silent.add(service);
            }
        }
        return responses;
    }

    /** How long to wait for the services that are silent so far. */
    public Duration limitFor(Request request) {
        // The agent may have to read every loaded class before it can answer.
        Duration alone = request.options().agent().needsAgent() ? LIMIT.multipliedBy(6) : LIMIT;
        // A service's first recording takes about half a second of CPU, and they all begin at once.
        return alone.plusSeconds(silent.size() / Runtime.getRuntime().availableProcessors());
    }

    /** Whether the request needs an agent, and those that there are have all refused. */
    public boolean lacksAgent(Request request) {
        return request.options().agent().needsAgent()
                && !refusals.isEmpty()
                && Stream.concat(recording.stream(), silent.stream())
                        .noneMatch(service -> service.info().isAgent());
    }

    /** Whether no running service is selected. */
    public boolean isEmpty() {
        return recording.isEmpty() && refusals.isEmpty() && silent.isEmpty();
    }

    /** A sentence for each service that has not answered in time. */
    public List<String> timeoutMessages() {
        return silent.stream().map(service -> silence(service.describe())).toList();
    }

    public static String silence(String service) {
        return service + " gave no answer in time, and may be suspended";
    }
}
