package dev.ringmark.recorder;

import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.spi.MarkCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches the arguments of a call to a marker's fields, by position. */
final class Arguments {
    /** No call has these kinds. */
    private static final int NEVER_DIRECT = -2;

    private final FieldConverter[] converters;
    private final FieldEncoder[] encoders;

    Arguments(MarkerFormat format) {
        List<Conversion> conversions = format.conversions();
        converters = new FieldConverter[conversions.size()];
        encoders = new FieldEncoder[conversions.size()];
        for (int i = 0; i < converters.length; i++) {
            converters[i] = new FieldConverter(conversions.get(i));
            encoders[i] = FieldEncoder.of(conversions.get(i).field().type());
        }
    }

    /** The packed kinds of a call whose arguments can all be stored as they come. */
    int directKinds() {
        if (converters.length > MarkCall.MAX_ARGUMENTS) {
            return NEVER_DIRECT;
        }
        int kinds = 0;
        for (int i = 0; i < converters.length; i++) {
            int kind = converters[i].directKind();
            if (kind == MarkCall.ABSENT) {
                return NEVER_DIRECT;
            }
            kinds |= kind << (i * MarkCall.KIND_BITS);
        }
        return kinds;
    }

    /** Whether a call's four {@code long}s can carry all fields. */
    boolean areFewNumbers() {
        return encoders.length <= MarkCall.MAX_ARGUMENTS
                && !Arrays.asList(encoders).contains(FieldEncoder.VARIABLE);
    }

    /** The encoder for one of a call's four positions. A wider marker travels whole in the first. */
    FieldEncoder encoder(int position) {
        if (encoders.length > MarkCall.MAX_ARGUMENTS) {
            return position == 0 ? FieldEncoder.VARIABLE : FieldEncoder.NONE;
        }
        return position < encoders.length ? encoders[position] : FieldEncoder.NONE;
    }

    /** Whether the array holds the call's arguments, as when a method passes its own varargs on. */
    boolean isArgumentList(int kinds, @Nullable Object[] array) {
        return kinds == MarkCall.ARRAY
                || (kinds == MarkCall.OBJECT
                        && array.getClass() == Object[].class
                        && array.length == converters.length);
    }

    static int objectKinds(int count) {
        int kinds = 0;
        for (int i = 0; i < count; i++) {
            kinds |= MarkCall.OBJECT << (i * MarkCall.KIND_BITS);
        }
        return kinds;
    }

    void checkCount(int kinds) throws Misfit {
        int given = 0;
        while (given < MarkCall.MAX_ARGUMENTS && MarkCall.kindAt(kinds, given) != MarkCall.ABSENT) {
            given++;
        }
        checkLength(given);
    }

    private void checkLength(int given) throws Misfit {
        if (given != converters.length) {
            throw Misfit.ofCount(converters.length, given);
        }
    }

    long bits(int kinds, int position, long bits, @Nullable Object object) throws Misfit {
        return position < converters.length
                ? converters[position].bits(MarkCall.kindAt(kinds, position), bits, object)
                : 0;
    }

    @Nullable
    Object text(int kinds, int position, long bits, @Nullable Object object) throws Misfit {
        return position < converters.length
                ? converters[position].text(MarkCall.kindAt(kinds, position), bits, object)
                : null;
    }

    /** All fields of a wide marker in their stored form. */
    ByteBuffer encodeAll(@Nullable Object[] all) throws Misfit {
        checkLength(all.length);
        long[] bits = new long[all.length];
        @Nullable Object[] texts = new Object[all.length];
        int maxBytes = RingWriter.OVERRUN_BYTES;
        for (int i = 0; i < all.length; i++) {
            bits[i] = converters[i].bits(MarkCall.OBJECT, 0, all[i]);
            texts[i] = converters[i].text(MarkCall.OBJECT, 0, all[i]);
            maxBytes += encoders[i].maxBytes(texts[i]);
        }
        ByteBuffer out = ByteBuffer.allocate(maxBytes).order(ByteOrder.LITTLE_ENDIAN);
        StringBuilder scratch = new StringBuilder();
        int end = 0;
        for (int i = 0; i < all.length; i++) {
            end = encoders[i].put(out, end, bits[i], texts[i], scratch);
        }
        return out.limit(end);
    }
}
