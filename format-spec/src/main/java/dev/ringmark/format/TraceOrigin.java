package dev.ringmark.format;

import java.util.OptionalLong;
import java.util.UUID;

/**
 * Who wrote a trace, and on which clock.
 *
 * @param instance the random id of the loaded copy of Ringmark
 * @param labels {@code key=value} pairs separated by commas; may be empty
 * @param clockId the same for all traces whose clock values can be compared: on Linux, the boot id
 * @param epochOffsetNs what to add to a clock value to get nanoseconds since 1970
 * @param process the same for the copies in one JVM, such as the agent and the service's own; may be empty
 * @param uptimeOffsetNs what to add to a clock value to get the time since the boot, including suspends, within 10 ms
 */
public record TraceOrigin(
        String instance,
        String service,
        String labels,
        String host,
        long pid,
        UUID clockId,
        long epochOffsetNs,
        String process,
        OptionalLong uptimeOffsetNs) {
    /** For a writer that is taken to be alone in its process. */
    public TraceOrigin(
            String instance, String service, String labels, String host, long pid, UUID clockId, long epochOffsetNs) {
        this(instance, service, labels, host, pid, clockId, epochOffsetNs, "", OptionalLong.empty());
    }
}
