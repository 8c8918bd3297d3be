package dev.ringmark.analysis.explain;

import dev.ringmark.decoder.TracedProcess;

/** A thread, in any of the traces of its JVM. */
record Place(String host, long pid, long threadId) {
    static Place of(TracedProcess process, long threadId) {
        return new Place(process.host(), process.pid(), threadId);
    }

    /** Stands for all its threads. */
    static Place of(TracedProcess process) {
        return of(process, Long.MIN_VALUE);
    }
}
