package dev.ringmark.rundir;

import java.io.IOException;

/**
 * Who one loaded copy of Ringmark is.
 *
 * @param labels {@code key=value} pairs separated by commas
 * @param pid as the process sees it, so containers repeat it
 * @param process the same for the copies in one JVM, and for no other
 * @param release Ringmark's
 */
public record InstanceInfo(
        String id,
        String service,
        String labels,
        String host,
        long pid,
        String process,
        long startedMs,
        String release) {

    /** Describes a new instance in this process. */
    public static InstanceInfo ofThisProcess(String service, String labels) {
        return new InstanceInfo(
                Platform.randomId().toString(),
                service,
                labels,
                Platform.hostName(),
                Platform.pid(),
                Platform.processIdentity(),
                System.currentTimeMillis(),
                Platform.release());
    }

    static InstanceInfo from(String id, Entry entry) throws IOException {
        return new InstanceInfo(
                id,
                entry.text("service"),
                entry.text("labels"),
                entry.text("host"),
                entry.number("pid"),
                entry.text("process"),
                entry.number("started_ms"),
                entry.text(Entry.RELEASE));
    }

    Entry toEntry() {
        return Entry.forFile()
                .with("service", service)
                .with("labels", labels)
                .with("host", host)
                .with("pid", pid)
                .with("process", process)
                .with("started_ms", startedMs);
    }
}
