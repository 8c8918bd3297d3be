package dev.ringmark.daemon.services;

import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
        for (RunningService service : RunningServices.in(run).live()) {
            if (!request.isFor(service.info())) {
                continue;
            }
            String refusal = service.directory().refusal(request.id());
            if (service.directory().recording(request.id()).exists()) {
                responses.recording.add(service);
            } else if (refusal != null) {
                responses.refusals.add(service.describe() + " refuses: " + refusal.strip());
            } else {
                responses.silent.add(service);
            }
        }
        return responses;
    }

    /** The agent may have to read every loaded class before it can answer. */
    public static Duration limitFor(Request request) {
        return request.options().agent().needsAgent() ? LIMIT.multipliedBy(6) : LIMIT;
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
        return service + " gave no answer in " + LIMIT.toSeconds() + " s, and may be suspended";
    }
}
