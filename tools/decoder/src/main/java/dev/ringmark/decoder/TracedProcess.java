package dev.ringmark.decoder;

/**
 * The process that wrote a trace. Traces of one JVM share an instance; services that only have the same process id do
 * not.
 *
 * @param index numbers one cursor's processes from 0, so that callers can keep their own data in an array
 * @param host the host's name, or the empty string
 * @param service the service's name, or the empty string
 * @param pid the process id, or {@link EventCursor#UNKNOWN}
 */
public record TracedProcess(int index, String host, String service, long pid) {}
