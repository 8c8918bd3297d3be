package dev.ringmark.bench;

import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordingFile;

/** The event that every comparison uses, one {@code long} and one {@code int}, in Ringmark and in JFR. */
final class ReferenceEvent {
    static final String NAME = "bench:order";
    static final String FORMAT = "id %ld qty #4d%d";

    private static final String JFR_NAME = "bench.Order";

    private ReferenceEvent() {}

    record Filled(long id, int qty) {}

    /** In a class of its own, so that a JFR run does not load Ringmark. */
    static final class Ringmark {
        static final Marker ORDER = Marker.define(NAME, FORMAT);
        static final Tracepoint<Filled> FILLED = Tracepoint.define("bench:filled", Filled.class);

        private Ringmark() {}
    }

    @Name(JFR_NAME)
    @StackTrace(false)
    static final class Jfr extends Event {
        long id;
        int qty;

        /** Without {@code begin}, so that JFR too reads its clock once. */
        static void emit(long id, int qty) {
            Jfr event = new Jfr();
            event.id = id;
            event.qty = qty;
            event.commit();
        }

        /** Records this event alone, to disk. */
        static Recording record(Path file) throws IOException {
            Recording recording = new Recording();
            recording.enable(Jfr.class).withoutStackTrace();
            recording.setToDisk(true);
            recording.setDestination(file);
            recording.start();
            return recording;
        }

        static long count(Path file) throws IOException {
            long events = 0;
            try (RecordingFile in = new RecordingFile(file)) {
                while (in.hasMoreEvents()) {
                    events += in.readEvent().getEventType().getName().equals(JFR_NAME) ? 1 : 0;
                }
            }
            return events;
        }
    }
}
