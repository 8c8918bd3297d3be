package dev.ringmark.analysis.events;

import dev.ringmark.decoder.TracedProcess;

/** A thread, in any of the traces of its JVM. */
public record ThreadIdentity(String host, long pid, long threadId) {
    public static ThreadIdentity of(TracedProcess process, long threadId) {
        return new ThreadIdentity(process.host(), process.pid(), threadId);
    }

    /** Stands for all its threads. */
    public static ThreadIdentity of(TracedProcess process) {
        return of(process, Long.MIN_VALUE);
    }
}
