package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Helpers for writing the page's JSON data. */
final class Json {
    /** JavaScript's numbers are exact up to here, which is 104 days of nanoseconds. */
    private static final long MAX_EXACT = (1L << 53) - 1;

    interface Writer<T> {
        void write(T item) throws IOException;
    }

    /** Numbers things in the order in which they are first mentioned. */
    static final class Numbering<T> {
        private final Map<T, Integer> numbers = new LinkedHashMap<>();

        int of(T item) {
            Integer known = numbers.putIfAbsent(item, numbers.size());
            return known == null ? numbers.size() - 1 : known;
        }

        Set<T> all() {
            return numbers.keySet();
        }
    }

    private Json() {}

    static <T> void array(JsonGenerator json, String name, Iterable<T> items, Writer<T> writer) throws IOException {
        json.writeArrayFieldStart(name);
        for (T item : items) {
            writer.write(item);
        }
        json.writeEndArray();
    }

    static <T> void objects(JsonGenerator json, String name, Iterable<T> items, Writer<T> writer) throws IOException {
        array(json, name, items, item -> {
            json.writeStartObject();
            writer.write(item);
            json.writeEndObject();
        });
    }

    /** A number, or a string where a number would be rounded. */
    static void exact(JsonGenerator json, long value) throws IOException {
        if (value >= -MAX_EXACT && value <= MAX_EXACT) {
            json.writeNumber(value);
        } else {
            json.writeString(Long.toString(value));
        }
    }

    static void exact(JsonGenerator json, String name, long value) throws IOException {
        json.writeFieldName(name);
        exact(json, value);
    }
}
