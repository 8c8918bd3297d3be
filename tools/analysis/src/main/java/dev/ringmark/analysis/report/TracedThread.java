package dev.ringmark.analysis.report;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import org.jspecify.annotations.Nullable;

/** A thread under one of its names. */
record TracedThread(Key key, @Nullable String name) {
    /** In place of an id, for what the JVM did as a whole. */
    static final long JVM = -2;

    static final int NAME_CHARS = 100;

    /**
     * What tells threads apart.
     *
     * @param cpu stands in for the thread in a trace that has no thread ids, and is otherwise unknown
     */
    record Key(TracedProcess process, long id, int cpu) {
        static Key of(TracedProcess process, long id) {
            return new Key(process, id, (int) EventCursor.UNKNOWN);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && is(key.process, key.id, key.cpu);
        }

        @Override
        public int hashCode() {
            return (Long.hashCode(id) + cpu) * 1021 + process.index();
        }

        boolean is(TracedProcess otherProcess, long otherId, int otherCpu) {
            return id == otherId && cpu == otherCpu && process.index() == otherProcess.index();
        }
    }

    static TracedThread of(TracedProcess process, long id, @Nullable String name) {
        return new TracedThread(Key.of(process, id), name == null ? null : Texts.cut(name, NAME_CHARS));
    }

    /** Escaped. */
    String label() {
        if (key.id == JVM) {
            return "JVM";
        } else if (key.cpu != EventCursor.UNKNOWN) {
            return "CPU " + key.cpu;
        }
        return key.id == EventCursor.UNKNOWN && name == null ? "no thread" : Texts.name(Labels.thread(key.id, name));
    }
}
