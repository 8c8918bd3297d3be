package dev.ringmark.recorder.values;

import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.spi.MarkCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches the arguments of a call to a marker's fields, by position. */
public final class Arguments {
    /** No call has these kinds. */
    private static final int NEVER_DIRECT = -2;

    private final FieldConverter[] converters;
    private final int[] direct;
    private final Slots slots;

    public Arguments(MarkerFormat format) {
        List<Conversion> conversions = format.conversions();
        converters = new FieldConverter[conversions.size()];
        slots = Slots.of(format.fields());
        direct = new int[converters.length];
        for (int i = 0; i < converters.length; i++) {
            converters[i] = new FieldConverter(conversions.get(i));
            direct[i] = converters[i].directKind();
        }
    }

    public Slots slots() {
        return slots;
    }

    /** The packed kinds of a call whose arguments can all be stored as they come. */
    public int directKinds() {
        if (converters.length > MarkCall.MAX_ARGUMENTS) {
            return NEVER_DIRECT;
        }
        int kinds = 0;
        for (int i = 0; i < converters.length; i++) {
            int kind = direct[i];
            if (kind == MarkCall.ABSENT) {
                return NEVER_DIRECT;
            }
            kinds |= kind << (i * MarkCall.KIND_BITS);
        }
        return kinds;
    }

    /** Whether the array holds the call's arguments, as when a method passes its own varargs on. */
    public boolean isArgumentList(int kinds, @Nullable Object[] array) {
        return kinds == MarkCall.ARRAY
                || (kinds == MarkCall.OBJECT
                        && array.getClass() == Object[].class
                        && array.length == converters.length);
    }

    public static int objectKinds(int count) {
        int kinds = 0;
        for (int i = 0; i < count; i++) {
            kinds |= MarkCall.OBJECT << (i * MarkCall.KIND_BITS);
        }
        return kinds;
    }

    public void checkCount(int kinds) throws Misfit {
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

    public long bits(int kinds, int position, long bits, @Nullable Object object) throws Misfit {
        return position < converters.length
                ? converters[position].bits(MarkCall.kindAt(kinds, position), bits, object)
                : 0;
    }

    public @Nullable Object text(int kinds, int position, long bits, @Nullable Object object) throws Misfit {
        return position < converters.length
                ? converters[position].text(MarkCall.kindAt(kinds, position), bits, object)
                : null;
    }

    /** All fields of a wide marker. */
    public SlotValues convertAll(@Nullable Object[] all) throws Misfit {
        checkLength(all.length);
        long[] bits = new long[all.length];
        @Nullable Object[] texts = new Object[all.length];
        for (int i = 0; i < all.length; i++) {
            Object argument = all[i];
            if (direct[i] == MarkCall.OBJECT && (argument == null || argument instanceof String)) {
                texts[i] = argument;
            } else if (direct[i] == MarkCall.LONG && argument instanceof Long number) {
                bits[i] = number;
            } else if (direct[i] == MarkCall.LONG && argument instanceof Integer number) {
                bits[i] = number;
            } else {
                bits[i] = converters[i].bits(MarkCall.OBJECT, 0, argument);
                texts[i] = converters[i].text(MarkCall.OBJECT, 0, argument);
            }
        }
        return new SlotValues(slots.all(), bits, texts);
    }
}
