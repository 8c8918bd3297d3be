package dev.ringmark.recorder.values;

import dev.ringmark.format.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the four slots of a call are stored. A slot is a {@code long} and an object, which travel as separate arguments
 * so that nothing is allocated. More than four fields travel as one {@link Encodable} in the first.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Slots(
        FieldEncoder fieldA, FieldEncoder fieldB, FieldEncoder fieldC, FieldEncoder fieldD, FieldEncoder[] all)
        implements Projection {

    public static Slots of(FieldEncoder... fields) {
        FieldEncoder[] four = {FieldEncoder.VARIABLE, FieldEncoder.NONE, FieldEncoder.NONE, FieldEncoder.NONE};
        if (fields.length <= four.length) {
            four[0] = FieldEncoder.NONE;
            System.arraycopy(fields, 0, four, 0, fields.length);
        }
        return new Slots(four[0], four[1], four[2], four[3], fields);
    }

    public static Slots of(List<Field> fields) {
        FieldEncoder[] encoders = new FieldEncoder[fields.size()];
        for (int i = 0; i < encoders.length; i++) {
            encoders[i] = FieldEncoder.of(fields.get(i).type());
        }
        return of(encoders);
    }

    /** These slots, for fields that are {@code defined}, with nothing stored for those that are not {@code kept}. */
    public Slots keeping(List<Field> defined, List<Field> kept) {
        if (kept.size() == defined.size()) {
            return this;
        }
        FieldEncoder[] encoders = new FieldEncoder[all.length];
        int next = 0;
        for (int i = 0; i < encoders.length; i++) {
            boolean isKept = next < kept.size()
                    && kept.get(next).name().equals(defined.get(i).name());
            encoders[i] = isKept ? all[i] : FieldEncoder.NONE;
            next += isKept ? 1 : 0;
        }
        return of(encoders);
    }

    @Override
    public Encodable project(Object payload) {
        return ((SlotValues) payload).storedBy(all);
    }

    /** Whether the four {@code long}s carry all fields. */
    public boolean areNumbers() {
        return (fieldA.bytes() | fieldB.bytes() | fieldC.bytes() | fieldD.bytes()) >= 0;
    }

    public int maxBytes(
            @Nullable Object textA, @Nullable Object textB, @Nullable Object textC, @Nullable Object textD) {
        return fieldA.maxBytes(textA) + fieldB.maxBytes(textB) + fieldC.maxBytes(textC) + fieldD.maxBytes(textD);
    }

    /** The slots of one call, as an object. */
    public SlotValues keep(
            long a,
            long b,
            long c,
            long d,
            @Nullable Object textA,
            @Nullable Object textB,
            @Nullable Object textC,
            @Nullable Object textD) {
        return textA instanceof SlotValues wide
                ? wide
                : new SlotValues(all, new long[] {a, b, c, d}, new @Nullable Object[] {textA, textB, textC, textD});
    }
}
