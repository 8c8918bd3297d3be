package dev.ringmark.decoder.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.BitInput;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Reads UTF-16 or UTF-32, and gives it as UTF-8. */
public final class WideTextReader extends FieldReader {
    private final Charset encoding;
    private final int unitBits;

    /** The bytes that the text may fill, or null if it always ends with a NUL. */
    private final @Nullable ArrayReader room;

    public WideTextReader(Charset encoding, @Nullable ArrayReader room) {
        super(Byte.SIZE, room == null ? VARIABLE : room.fixedBits);
        this.encoding = encoding;
        this.room = room;
        unitBits = encoding.name().startsWith("UTF-16") ? Short.SIZE : Integer.SIZE;
    }

    @Override
    void scan(DecodeState state) {
        if (room != null) {
            room.scan(state);
        } else {
            state.input.align(alignment);
            state.input.skip(bitsBeforeNul(state.input, Long.MAX_VALUE) + unitBits);
        }
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        BitInput input = state.input;
        input.align(alignment);
        long bits = bitsBeforeNul(input, room == null ? Long.MAX_VALUE : room.length(state) * Byte.SIZE);
        int start = input.load(bits);
        byte[] utf8 = new String(input.window(), start, (int) (bits / Byte.SIZE), encoding).getBytes(UTF_8);
        visitor.text(utf8, 0, utf8.length);
        scan(state);
    }

    @Override
    ValueType type() {
        return ValueType.Simple.TEXT;
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        if (room != null) {
            room.copy(state, output);
        } else {
            state.input.align(alignment);
            output.align(alignment);
            output.copyBytes(state.input, (int) ((bitsBeforeNul(state.input, Long.MAX_VALUE) + unitBits) / Byte.SIZE));
        }
    }

    /** Does not move. */
    private long bitsBeforeNul(BitInput input, long mostBits) {
        for (long bits = 0; bits + unitBits <= mostBits; bits += unitBits) {
            input.load(bits + unitBits);
            if (input.peek(bits, unitBits, false) == 0) {
                return bits;
            }
        }
        return mostBits;
    }
}
