package dev.ringmark.rundir;

import dev.ringmark.os.Platform;
import java.io.IOException;
import java.util.List;

/**
 * The identity of one loaded copy of Ringmark.
 *
 * @param labels {@code key=value} pairs separated by commas
 * @param pid in the process's own namespace, so not unique across containers
 * @param process identifies the JVM, and is shared by all copies in it
 * @param release Ringmark's version
 * @param agent empty for a service's own copy; {@link #RESIDENT}; or the id of the one request that it was attached for
 */
public record InstanceInfo(
        String id,
        String service,
        String labels,
        String host,
        long pid,
        String process,
        long startedMs,
        String release,
        String agent) {

    /** An agent that came with {@code -javaagent}, and follows every request that needs one. No request has this id. */
    public static final String RESIDENT = "*";

    /** Describes a new instance in this process. */
    public static InstanceInfo ofThisProcess(String service, String labels) {
        return ofThisProcess(service, labels, "");
    }

    public static InstanceInfo ofThisProcess(String service, String labels, String agent) {
        return new InstanceInfo(
                Platform.randomId().toString(),
                service,
                labels,
                Platform.hostName(),
                Platform.pid(),
                Platform.processIdentity(),
                System.currentTimeMillis(),
                Platform.release(),
                agent);
    }

    public boolean isAgent() {
        return !agent.isEmpty();
    }

    static InstanceInfo from(String id, KeyValues entry) throws IOException {
        return new InstanceInfo(
                id,
                entry.text("service"),
                entry.text("labels"),
                entry.text("host"),
                entry.number("pid"),
                entry.text("process"),
                entry.number("started_ms"),
                entry.text(KeyValues.RELEASE),
                String.join("", entry.all("agent")));
    }

    KeyValues toEntry() {
        return KeyValues.forFile()
                .with("service", service)
                .with("labels", labels)
                .with("host", host)
                .with("pid", pid)
                .with("process", process)
                .with("started_ms", startedMs)
                .withAll("agent", isAgent() ? List.of(agent) : List.of());
    }
}
