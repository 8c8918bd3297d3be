package dev.ringmark.rundir;

import dev.ringmark.options.EventSelection;
import java.util.List;

/**
 * The instances that a request is for. An empty list does not narrow them down.
 *
 * @param launchedOnly only those that inherited the request's id in {@link RunDirectory#TOKEN_VARIABLE}
 * @param processes any of these {@link InstanceInfo#process}es
 * @param services patterns for the service's name, as for events
 * @param labels all of these, each {@code key=pattern}
 */
public record ServiceSelector(
        boolean launchedOnly, List<String> processes, List<String> services, List<String> labels) {
    public static final ServiceSelector ALL = new ServiceSelector(false, List.of(), List.of(), List.of());
    public static final ServiceSelector LAUNCHED = new ServiceSelector(true, List.of(), List.of(), List.of());

    /** Leaves {@code launchedOnly} to the instance, which alone knows its token. */
    public boolean selects(InstanceInfo instance) {
        for (String wanted : labels) {
            boolean found = false;
            for (String label : instance.labels().split(",", -1)) {
                found |= EventSelection.matches(wanted, label);
            }
            if (!found) {
                return false;
            }
        }
        return (processes.isEmpty() || processes.contains(instance.process()))
                && new EventSelection(services).selects(instance.service());
    }

    static ServiceSelector takeFrom(KeyValues entry) {
        return new ServiceSelector(
                !entry.take("launched").isEmpty(), entry.take("process"), entry.take("service"), entry.take("label"));
    }

    KeyValues addTo(KeyValues entry) {
        return entry.withAll("launched", launchedOnly ? List.of("true") : List.of())
                .withAll("process", processes)
                .withAll("service", services)
                .withAll("label", labels);
    }
}
