package dev.ringmark.bench;

import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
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

    private static final String JFR_TEXT_NAME = "bench.Text";

    /** More than a cache of recent strings holds, as ids and addresses are, and few enough to stay in the CPU's. */
    private static final String[] TEXTS = texts(1024);

    private ReferenceEvent() {}

    /** 32 hex digits. */
    static String text(long id) {
        return TEXTS[(int) id & (TEXTS.length - 1)];
    }

    private static String[] texts(int count) {
        Random random = new Random(1);
        String[] texts = new String[count];
        Arrays.setAll(texts, i -> String.format("%016x%016x", random.nextLong(), random.nextLong()));
        return texts;
    }

    record Filled(long id, int qty) {}

    /** In a class of its own, so that a JFR run does not load Ringmark. */
    static final class Ringmark {
        static final Marker ORDER = Marker.define(NAME, FORMAT);
        static final Marker TEXT = Marker.define("bench:text", "id %ld text %s");
        static final Tracepoint<Filled> FILLED = Tracepoint.define("bench:filled", Filled.class);

        private Ringmark() {}
    }

    @Name(JFR_TEXT_NAME)
    @StackTrace(false)
    static final class JfrText extends Event {
        long id;
        String text = "";

        static void emit(long id, String text) {
            JfrText event = new JfrText();
            event.id = id;
            event.text = text;
            event.commit();
        }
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

        /** Records the benchmarks' events alone, to disk. */
        static Recording record(Path file) throws IOException {
            Recording recording = new Recording();
            for (Class<? extends Event> type : List.of(
                    Jfr.class,
                    JfrText.class,
                    ServiceEvents.JfrSix.class,
                    ServiceEvents.JfrRequest.class,
                    ServiceEvents.JfrTrade.class)) {
                recording.enable(type).withoutStackTrace();
            }
            recording.setToDisk(true);
            recording.setDestination(file);
            recording.start();
            return recording;
        }

        static long count(Path file) throws IOException {
            long events = 0;
            try (RecordingFile in = new RecordingFile(file)) {
                while (in.hasMoreEvents()) {
                    events += in.readEvent().getEventType().getName().startsWith("bench.") ? 1 : 0;
                }
            }
            return events;
        }
    }
}
