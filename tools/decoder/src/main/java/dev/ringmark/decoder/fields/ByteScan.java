package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.files.BitInput;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Scans an event's body straight from the input's window, with no call for each field. It covers byte-aligned numbers,
 * text, arrays of fixed-size elements, structures and variants. On anything else, on damage and at the window's end it
 * gives up without moving the input, and the readers scan the event.
 */
public final class ByteScan {
    private static final int GIVE_UP = -1;
    private static final int NO_MARK = -1;
    private static final int MAX_BITS = BitInput.MAX_HELD_BYTES * Byte.SIZE;

    /** What follows a step's fixed-size fields. */
    private enum Tail {
        END,
        STRING,
        SEQUENCE,
        VARIANT,
        UNSUPPORTED
    }

    /**
     * An integer whose value is needed, as part of the little-endian word at that offset in bytes. They are linked,
     * because the setup of a compiled loop over an array costs more than a few elements do.
     */
    private record Kept(
            int offset,
            int leftShift,
            int rightShift,
            long mask,
            int slot,
            @Nullable Kept next) {}

    /** Collects the steps of one scan. */
    static final class Builder {
        private final ByteScan first = new ByteScan();
        private ByteScan step = first;
        private FixedRun.Builder run = new FixedRun.Builder(Byte.SIZE);
        private boolean supported = true;

        void add(FieldReader field) {
            if (field.alignment > Byte.SIZE || field.fixedBits > MAX_BITS) {
                giveUp();
            } else if (field.isFlat()) {
                run.add(field);
            } else {
                field.addTo(this);
            }
        }

        void align(int bits) {
            run.align(bits);
        }

        void string() {
            align(Byte.SIZE);
            close(Tail.STRING);
        }

        void sequence(int alignment, IntegerReader length, FieldReader element) {
            align(alignment);
            if (length instanceof ConditionalInteger
                    || !element.isFlat()
                    || element.fixedBits <= 0
                    || element.fixedBits > MAX_BITS
                    || element.fixedBits % Byte.SIZE != 0) {
                giveUp();
            }
            step.lengthSlot = length.slot;
            step.elementBytes = (int) (element.fixedBits / Byte.SIZE);
            close(Tail.SEQUENCE);
        }

        void variant(VariantReader variant, FieldReader[] options) {
            if (variant.tag instanceof ConditionalInteger) {
                giveUp();
            }
            Map<FieldReader, ByteScan> scans = new HashMap<>();
            step.variant = variant;
            step.options = new ByteScan[options.length];
            for (int i = 0; i < options.length; i++) {
                step.options[i] = scans.computeIfAbsent(options[i], option -> {
                    Builder inner = new Builder();
                    inner.add(option);
                    return inner.build();
                });
            }
            close(Tail.VARIANT);
        }

        void giveUp() {
            supported = false;
        }

        private void mark() {
            supported &= run.bits % Byte.SIZE == 0;
            step.markOffset = (int) (run.bits / Byte.SIZE);
        }

        private ByteScan build() {
            close(Tail.END);
            return supported ? first : new ByteScan();
        }

        private void close(Tail tail) {
            supported &= run.bits % Byte.SIZE == 0 && run.bits <= MAX_BITS;
            step.tail = tail;
            step.fixedBytes = (int) (run.bits / Byte.SIZE);
            for (int i = run.kept.size() - 1; i >= 0; i--) {
                IntegerReader integer = run.kept.get(i);
                long offset = run.offsets.get(i);
                int spare = Long.SIZE - integer.bits;
                int leftShift = spare - (int) (offset % Byte.SIZE);
                supported &= leftShift >= 0 && integer.isLittleEndianWord() && integer.role == IntegerReader.Role.NONE;
                step.kept = new Kept(
                        (int) (offset / Byte.SIZE),
                        leftShift,
                        spare,
                        integer.signed ? -1 : -1L >>> spare,
                        integer.slot,
                        step.kept);
            }
            if (tail != Tail.END) {
                step.next = new ByteScan();
                step = step.next;
                run = new FixedRun.Builder(Byte.SIZE);
            }
        }
    }

    private int fixedBytes;
    private @Nullable Kept kept;
    private int markOffset = NO_MARK;
    private Tail tail = Tail.UNSUPPORTED;
    private int lengthSlot;
    private int elementBytes;
    private @Nullable VariantReader variant;
    private ByteScan[] options = {};
    private @Nullable ByteScan next;

    private ByteScan() {}

    /** Ask for one only once every reference to the fields has been resolved. */
    public static ByteScan of(StructReader sharedContext, StructReader context, StructReader fields) {
        Builder scan = new Builder();
        scan.add(sharedContext);
        scan.add(context);
        scan.mark();
        scan.add(fields);
        return scan.build();
    }

    /** Moves past the body, and returns where its fields start. Negative if it gave up. */
    public long scan(DecodeState state) {
        BitInput input = state.input;
        if (!input.holdsAtByte(0)) {
            return GIVE_UP;
        }
        int start = input.windowIndex();
        int end = scan(state, input.window(), start, input.readyIndex());
        if (end == GIVE_UP) {
            return GIVE_UP;
        }
        long fieldsStart = input.position() + (long) (state.fieldsIndex - start) * Byte.SIZE;
        input.skipLoaded((long) (end - start) * Byte.SIZE);
        return fieldsStart;
    }

    /** Returns the index at which the body ends, or a negative number if it gave up. */
    public int scan(DecodeState state, byte[] window, int start, int limit) {
        long[] slots = state.slots;
        int at = start;
        for (ByteScan step = this; step != null && at != GIVE_UP; step = step.next) {
            if (step.fixedBytes > limit - at) {
                return GIVE_UP;
            }
            for (Kept value = step.kept; value != null; value = value.next) {
                slots[value.slot] =
                        (BitInput.word(window, at + value.offset) << value.leftShift >> value.rightShift) & value.mask;
            }
            if (step.markOffset != NO_MARK) {
                state.fieldsIndex = at + step.markOffset;
            }
            at += step.fixedBytes;
            if (step.tail == Tail.END) {
                return at;
            } else if (step.tail == Tail.SEQUENCE) {
                long length = slots[step.lengthSlot];
                long end = at + length * step.elementBytes;
                at = length >>> Integer.SIZE == 0 && end <= limit ? (int) end : GIVE_UP;
            } else if (step.tail == Tail.STRING) {
                int nul = BitInput.indexOfNul(window, at, limit);
                at = nul < limit ? nul + 1 : GIVE_UP;
            } else {
                at = step.scanVariant(state, window, at, limit);
            }
        }
        return GIVE_UP;
    }

    private int scanVariant(DecodeState state, byte[] window, int at, int limit) {
        if (variant == null) {
            return GIVE_UP;
        }
        int index = variant.choose(state);
        if (index == LabelTable.NONE) {
            return variant.isOptional() ? at : GIVE_UP;
        }
        return options[index].scan(state, window, at, limit);
    }
}
