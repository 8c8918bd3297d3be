package dev.ringmark.format;

import java.util.UUID;

/**
 * Who wrote a trace, and on which clock.
 *
 * @param instance the random id of the loaded copy of Ringmark
 * @param labels {@code key=value} pairs separated by commas; may be empty
 * @param clockId the same for all traces whose clock values can be compared: on Linux, the boot id
 * @param epochOffsetNs what to add to a clock value to get nanoseconds since 1970
 */
public record TraceOrigin(
        String instance, String service, String labels, String host, long pid, UUID clockId, long epochOffsetNs) {}
