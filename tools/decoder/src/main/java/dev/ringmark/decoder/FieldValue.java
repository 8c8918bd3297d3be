package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads one value of events by its name. It allocates nothing for a number or a boolean. */
public final class FieldValue {
    /** The type of the value in the event that was read last. */
    public enum Kind {
        ABSENT,
        NULL,
        SIGNED,
        UNSIGNED,
        BINARY32,
        BINARY64,
        BOOLEAN,
        /** Text, or a UUID or an instant in its usual text form. */
        TEXT,
        DURATION,
        /** Formatted as hex digits. */
        BYTES,
        /** An array or a structure. */
        COMPOUND
    }

    private enum Place {
        FIELDS,
        CONTEXT,
        NOWHERE
    }

    private final String[] path;
    private final Picker picker = new Picker();
    private @Nullable Place[] places = new Place[0];
    private Kind kind = Kind.ABSENT;
    private long integer;
    private double real;
    private @Nullable String text;
    private Duration duration = Duration.ZERO;

    /** Dots reach into structures, as in {@code order.qty}. A field takes precedence over a context value. */
    public FieldValue(String name) {
        path = name.split("\\.", -1);
    }

    /** Reads the event that the cursor is at. All events must come from one cursor. */
    public Kind read(EventCursor event) {
        kind = Kind.ABSENT;
        text = null;
        picker.matched = 0;
        Place place = placeIn(event.definition());
        if (place == Place.FIELDS) {
            event.visitFields(picker);
        } else if (place == Place.CONTEXT) {
            event.visitContext(picker);
        }
        return kind;
    }

    /** An integer, or a boolean as 0 or 1. */
    public long integer() {
        return integer;
    }

    public double real() {
        return real;
    }

    /** Text, bytes in hex or an integer's label; otherwise null. */
    public @Nullable String text() {
        return text;
    }

    public Duration duration() {
        return duration;
    }

    private Place placeIn(EventDefinition definition) {
        if (definition.index() >= places.length) {
            places = Arrays.copyOf(places, 2 * definition.index() + 1);
        }
        Place place = places[definition.index()];
        if (place == null) {
            place = isAmong(definition.fields())
                    ? Place.FIELDS
                    : isAmong(definition.context()) ? Place.CONTEXT : Place.NOWHERE;
            places[definition.index()] = place;
        }
        return place;
    }

    private boolean isAmong(List<EventDefinition.Field> fields) {
        return fields.stream().anyMatch(field -> field.name().equals(path[0]));
    }

    private final class Picker implements ValueVisitor {
        /** How many leading names of the path match the position being visited. */
        int matched;

        private int structs;
        private int arrays;

        @Override
        public void name(String name) {
            if (arrays == 0 && matched >= structs) {
                matched = structs < path.length && name.equals(path[structs]) ? structs + 1 : structs;
            }
        }

        @Override
        public void integer(long value, boolean signed) {
            if (finds(signed ? Kind.SIGNED : Kind.UNSIGNED)) {
                integer = value;
            }
        }

        @Override
        public void binary32(float value) {
            if (finds(Kind.BINARY32)) {
                real = value;
            }
        }

        @Override
        public void binary64(double value) {
            if (finds(Kind.BINARY64)) {
                real = value;
            }
        }

        @Override
        public void bool(boolean value) {
            if (finds(Kind.BOOLEAN)) {
                integer = value ? 1 : 0;
            }
        }

        @Override
        public void label(String label) {
            if (finds(Kind.TEXT)) {
                text = label;
            }
        }

        @Override
        public void label(String label, long value, boolean signed) {
            label(label);
            integer(value, signed);
        }

        @Override
        public void text(byte[] bytes, int offset, int length) {
            if (finds(Kind.TEXT)) {
                text = new String(bytes, offset, length, UTF_8);
            }
        }

        /** Also matches if an enclosing structure on the path is null. */
        @Override
        public void nullValue() {
            if (arrays == 0 && matched == structs + 1) {
                kind = Kind.NULL;
            }
        }

        @Override
        public void uuid(long high, long low) {
            if (finds(Kind.TEXT)) {
                text = new UUID(high, low).toString();
            }
        }

        @Override
        public void instant(long epochSeconds, int nanos) {
            if (finds(Kind.TEXT)) {
                text = Instant.ofEpochSecond(epochSeconds, nanos).toString();
            }
        }

        @Override
        public void duration(long seconds, int nanos) {
            if (finds(Kind.DURATION)) {
                duration = Duration.ofSeconds(seconds, nanos);
            }
        }

        @Override
        public void bytes(byte[] bytes, int offset, int length, long cut) {
            if (finds(Kind.BYTES)) {
                text = HexFormat.of().formatHex(bytes, offset, offset + length);
            }
        }

        @Override
        public void beginStruct() {
            finds(Kind.COMPOUND);
            structs++;
        }

        @Override
        public void endStruct() {
            structs--;
        }

        @Override
        public void beginArray() {
            finds(Kind.COMPOUND);
            arrays++;
        }

        @Override
        public void endArray(long cut) {
            arrays--;
        }

        private boolean finds(Kind found) {
            boolean wanted = arrays == 0 && matched == path.length && matched == structs + 1;
            if (wanted) {
                kind = found;
            }
            return wanted;
        }
    }
}
