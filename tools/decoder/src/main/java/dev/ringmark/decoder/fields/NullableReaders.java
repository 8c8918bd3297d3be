package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.fields.VariantReader.Option;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.Type.Label;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Recognizes the variants in which Ringmark stores a value that may be null, and reads their options. */
public final class NullableReaders {
    private static final long NS_PER_SECOND = 1_000_000_000L;

    /** Takes no space, and gives null. */
    static final FieldReader ABSENT = new NullReader(new StructReader(List.of(), 1));

    private NullableReaders() {}

    /**
     * Returns options that decode the value as its logical type, or null if the variant is not of the specified shape.
     */
    public static @Nullable List<Option> recognize(List<Option> options) {
        if (options.size() != 2) {
            return null;
        }
        Label absent = options.get(0).label();
        Label present = options.get(1).label();
        if (!absent.isOnly("null", 0)
                || !present.isOnly(present.name(), 1)
                || !(options.get(0).reader() instanceof StructReader empty)
                || !empty.members().isEmpty()) {
            return null;
        }
        FieldReader value = valueReader(present.name(), options.get(1).reader());
        return value == null ? null : List.of(new Option(absent, new NullReader(empty)), new Option(present, value));
    }

    private static @Nullable FieldReader valueReader(String option, FieldReader stored) {
        if (!(stored instanceof StructReader struct)) {
            boolean box = stored instanceof IntegerReader || stored instanceof RealReader;
            return box && option.equals("value") ? stored : null;
        }
        return switch (option) {
            case "uuid" -> pair(struct, Pair.UUID, Long.SIZE);
            case "instant" -> pair(struct, Pair.INSTANT, Integer.SIZE);
            case "duration" -> pair(struct, Pair.DURATION, Integer.SIZE);
            case "array" -> items(struct, false);
            case "bytes" -> items(struct, true);
            case "record" -> struct;
            default -> null;
        };
    }

    private static @Nullable FieldReader pair(StructReader struct, Pair pair, int secondBits) {
        IntegerReader first = struct.plainInteger(0, Long.SIZE);
        IntegerReader second = struct.plainInteger(1, secondBits);
        return first == null || second == null || struct.members().size() != 2
                ? null
                : new PairReader(struct, pair, first, second);
    }

    private static @Nullable FieldReader items(StructReader struct, boolean bytes) {
        IntegerReader cut = struct.plainInteger(0, Integer.SIZE);
        if (cut != null
                && struct.members().size() == 3
                && struct.members().get(2).reader() instanceof ArrayReader items
                && struct.members().get(1).reader().equals(items.lengthField())
                && (!bytes || items.holdsBytes())) {
            return new ItemsReader(struct, cut, items, bytes);
        }
        return null;
    }

    private enum Pair {
        UUID,
        INSTANT,
        DURATION
    }

    /** A value that is stored as a structure, but visited as another type. */
    private abstract static class StructBackedReader extends FieldReader {
        final StructReader stored;

        StructBackedReader(StructReader stored) {
            super(stored.alignment, stored.fixedBits);
            this.stored = stored;
        }

        @Override
        void scan(DecodeState state) {
            stored.scan(state);
        }

        @Override
        void copy(DecodeState state, BitOutput output) {
            stored.copy(state, output);
        }

        @Override
        void addTo(ByteScan.Builder scan) {
            scan.add(stored);
        }
    }

    private static final class NullReader extends StructBackedReader {
        NullReader(StructReader stored) {
            super(stored);
        }

        @Override
        ValueType type() {
            return ValueType.Simple.ANY;
        }

        @Override
        void visit(DecodeState state, ValueVisitor visitor) {
            stored.scan(state);
            visitor.nullValue();
        }
    }

    private static final class PairReader extends StructBackedReader {
        private final Pair pair;
        private final IntegerReader first;
        private final IntegerReader second;

        PairReader(StructReader stored, Pair pair, IntegerReader first, IntegerReader second) {
            super(stored);
            this.pair = pair;
            this.first = first;
            this.second = second;
        }

        @Override
        ValueType type() {
            return switch (pair) {
                case UUID -> ValueType.Simple.UUID;
                case INSTANT -> ValueType.Simple.INSTANT;
                case DURATION -> ValueType.Simple.DURATION;
            };
        }

        @Override
        void addTo(ByteScan.Builder scan) {
            if (pair == Pair.UUID) {
                super.addTo(scan);
            } else {
                scan.giveUp();
            }
        }

        /** Checks the range here, so that no visitor has to. */
        @Override
        void scan(DecodeState state) {
            stored.scan(state);
            long seconds = first.value(state);
            long nanos = second.value(state);
            if (pair != Pair.UUID && (nanos < 0 || nanos >= NS_PER_SECOND)) {
                throw new StreamException("an instant or a duration adds " + nanos + " nanoseconds to its seconds");
            }
            if (pair == Pair.INSTANT
                    && (seconds < Instant.MIN.getEpochSecond() || seconds > Instant.MAX.getEpochSecond())) {
                throw new StreamException("an instant is out of range, at " + seconds + " seconds since 1970");
            }
        }

        @Override
        void visit(DecodeState state, ValueVisitor visitor) {
            stored.scan(state);
            switch (pair) {
                case UUID -> visitor.uuid(first.value(state), second.value(state));
                case INSTANT -> visitor.instant(first.value(state), (int) second.value(state));
                case DURATION -> visitor.duration(first.value(state), (int) second.value(state));
            }
        }
    }

    private static final class ItemsReader extends StructBackedReader {
        private final IntegerReader cut;
        private final ArrayReader items;
        private final boolean bytes;

        ItemsReader(StructReader stored, IntegerReader cut, ArrayReader items, boolean bytes) {
            super(stored);
            this.cut = cut;
            this.items = items;
            this.bytes = bytes;
        }

        @Override
        ValueType type() {
            return bytes ? ValueType.Simple.BYTES : items.type();
        }

        @Override
        void visit(DecodeState state, ValueVisitor visitor) {
            stored.scanUpTo(items, state);
            long cutItems = Integer.toUnsignedLong((int) cut.value(state));
            if (bytes) {
                items.visitBytes(state, visitor, cutItems);
            } else {
                items.visitElements(state, visitor, cutItems);
            }
        }
    }
}
