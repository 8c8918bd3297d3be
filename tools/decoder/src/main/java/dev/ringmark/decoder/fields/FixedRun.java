package dev.ringmark.decoder.fields;

import java.util.ArrayList;
import java.util.List;

/** Adjacent fields whose offsets are known in advance, so that one step skips them all. */
public final class FixedRun extends ScanStep {
    /** Collects fields. Ask for a run only once every reference to them has been resolved. */
    public static final class Builder {
        private final int alignment;
        final List<IntegerReader> kept = new ArrayList<>();
        final List<Long> offsets = new ArrayList<>();
        long bits;

        public Builder(int alignment) {
            this.alignment = alignment;
        }

        public boolean accepts(FieldReader field) {
            return field.isFlat() && field.alignment <= alignment;
        }

        /** Returns the field's offset. */
        public long add(FieldReader field) {
            long offset = FieldReader.alignUp(bits, field.alignment);
            field.listKept(offset, this);
            bits = offset + field.fixedBits;
            return offset;
        }

        void align(int to) {
            bits = FieldReader.alignUp(bits, to);
        }

        void keep(IntegerReader integer, long offset) {
            kept.add(integer);
            offsets.add(offset);
        }

        public FixedRun build() {
            return new FixedRun(this);
        }
    }

    public final long bits;

    private final int alignment;
    private final IntegerReader[] kept;
    private final long[] offsets;

    private FixedRun(Builder builder) {
        alignment = builder.alignment;
        bits = builder.bits;
        kept = builder.kept.toArray(new IntegerReader[0]);
        offsets = new long[kept.length];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = builder.offsets.get(i);
        }
    }

    @Override
    void scan(DecodeState state) {
        state.input.align(alignment);
        if (kept.length == 0) {
            state.input.skip(bits);
        } else {
            state.input.load(bits);
            scanLoaded(state);
        }
    }

    public boolean keepsOnlyAtStart(IntegerReader integer) {
        return kept.length == 1
                && kept[0].equals(integer)
                && offsets[0] == 0
                && integer.role == IntegerReader.Role.NONE;
    }

    /** Needs the input aligned, with the whole run in memory. */
    private void scanLoaded(DecodeState state) {
        for (int i = 0; i < kept.length; i++) {
            kept[i].scanAhead(offsets[i], state);
        }
        state.input.skipLoaded(bits);
    }
}
