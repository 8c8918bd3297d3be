package dev.ringmark.agent.jvm;

import dev.ringmark.recorder.source.SourceTarget;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** A JFR event around one reading of the trace's clock. Its number shows whether the stream has skipped anything. */
@Name(ClockReading.NAME)
@Label("Ringmark Clock Reading")
@Enabled(false)
@StackTrace(false)
final class ClockReading extends Event {
    static final String NAME = "dev.ringmark.ClockReading";

    long source;
    long number;
    long nanoTime;

    static void take(long source, long number, SourceTarget target) {
        ClockReading reading = new ClockReading();
        reading.source = source;
        reading.number = number;
        reading.begin();
        reading.nanoTime = target.nowNs();
        reading.end();
        reading.commit();
    }
}
