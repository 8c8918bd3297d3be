package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/** All that a cursor gives, in a form that is easy to compare. */
record Decoded(List<Event> events, List<Loss> losses, List<Damage> damage) {
    record Event(long timeNs, EventDefinition definition, long threadId, String threadName, String fields) {}

    static Decoded read(Path... directories) throws TraceException {
        List<Damage> damage = new ArrayList<>();
        try (EventCursor cursor = EventCursor.open(List.of(directories), damage::add)) {
            return drain(cursor, damage);
        }
    }

    static Decoded select(Selection selection, Path directory) throws TraceException {
        List<Damage> damage = new ArrayList<>();
        try (EventCursor cursor = EventCursor.open(List.of(directory), damage::add)) {
            cursor.select(selection);
            return drain(cursor, damage);
        }
    }

    static Decoded drain(EventCursor cursor, List<Damage> damage) {
        Decoded decoded = new Decoded(new ArrayList<>(), new ArrayList<>(), damage);
        while (cursor.next()) {
            if (cursor.loss() != null) {
                decoded.losses.add(cursor.loss());
            } else {
                Words words = new Words();
                cursor.visitFields(words);
                decoded.events.add(new Event(
                        cursor.timeNs(),
                        cursor.definition(),
                        cursor.threadId(),
                        cursor.threadName(),
                        words.text.toString()));
            }
        }
        return decoded;
    }

    List<Long> times() {
        return events.stream().map(Event::timeNs).toList();
    }

    List<String> fields() {
        return events.stream().map(Event::fields).toList();
    }

    private static final class Words implements ValueVisitor {
        final StringJoiner text = new StringJoiner(" ");

        @Override
        public void name(String name) {
            text.add(name);
        }

        @Override
        public void integer(long value, boolean signed) {
            text.add(signed ? Long.toString(value) : Long.toUnsignedString(value));
        }

        @Override
        public void binary32(float value) {
            text.add(value + "f");
        }

        @Override
        public void binary64(double value) {
            text.add(Double.toString(value));
        }

        @Override
        public void bool(boolean value) {
            text.add(Boolean.toString(value));
        }

        @Override
        public void label(String label) {
            text.add("<" + label + ">");
        }

        @Override
        public void text(byte[] bytes, int offset, int length) {
            text.add("'" + new String(bytes, offset, length, UTF_8) + "'");
        }

        @Override
        public void nullValue() {
            text.add("null");
        }

        @Override
        public void uuid(long high, long low) {
            text.add(new UUID(high, low).toString());
        }

        @Override
        public void instant(long epochSeconds, int nanos) {
            text.add(Instant.ofEpochSecond(epochSeconds, nanos).toString());
        }

        @Override
        public void duration(long seconds, int nanos) {
            text.add(Duration.ofSeconds(seconds, nanos).toString());
        }

        @Override
        public void bytes(byte[] bytes, int offset, int length, long cut) {
            text.add("0x" + HexFormat.of().formatHex(bytes, offset, offset + length) + "+" + cut);
        }

        @Override
        public void beginStruct() {
            text.add("{");
        }

        @Override
        public void endStruct() {
            text.add("}");
        }

        @Override
        public void beginArray() {
            text.add("[");
        }

        @Override
        public void endArray(long cut) {
            text.add(cut == 0 ? "]" : "]+" + cut);
        }
    }
}
