package dev.ringmark.analysis.export;

import dev.ringmark.decoder.ValueVisitor;
import java.io.IOException;

/** Writes a time line in one viewer's format. Slices come in the order of their ends, and viewers sort them. */
interface TimelineEncoder {
    /** Called first, with the time of the first event. Returns the origin from which times must count. */
    long start(long firstNs) throws IOException;

    void process(int pid, String name) throws IOException;

    /** Called after the thread's process was described, and again if the thread is renamed. */
    void thread(Track track, String name) throws IOException;

    /** Describes a row below the thread's, which has that name. */
    void stateRow(Track track, String threadName) throws IOException;

    /** Takes named values, until {@link #takeArguments}. */
    ValueVisitor arguments();

    /** The values so far, encoded so that they can wait for a span's end. */
    byte[] takeArguments();

    void instant(Track track, String name, long timeNs, byte[] arguments) throws IOException;

    void slice(Slice slice) throws IOException;

    void finish() throws IOException;
}
