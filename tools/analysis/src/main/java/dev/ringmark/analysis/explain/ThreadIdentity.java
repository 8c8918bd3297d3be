package dev.ringmark.analysis.explain;

import dev.ringmark.decoder.TracedProcess;

/** A thread, in any of the traces of its JVM. */
record ThreadIdentity(String host, long pid, long threadId) {
    static ThreadIdentity of(TracedProcess process, long threadId) {
        return new ThreadIdentity(process.host(), process.pid(), threadId);
    }

    /** Stands for all its threads. */
    static ThreadIdentity of(TracedProcess process) {
        return of(process, Long.MIN_VALUE);
    }
}
