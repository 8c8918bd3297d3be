package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.EventDefinition.Field;
import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.model.Type;
import java.util.List;

/** Reads a bit map as a structure of its bits and the names of the flags that are set. */
public final class BitMapReader extends FieldReader {
    private static final String VALUE = "value";
    private static final String FLAGS = "flags";

    private final IntegerReader stored;
    private final List<Type.Flag> flags;

    public BitMapReader(IntegerReader stored, List<Type.Flag> flags) {
        super(stored.alignment, stored.fixedBits);
        this.stored = stored;
        this.flags = flags;
    }

    @Override
    void scan(DecodeState state) {
        stored.scan(state);
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        long value = stored.read(state);
        visitor.beginStruct();
        visitor.name(VALUE);
        visitor.integer(value, false);
        visitor.name(FLAGS);
        visitor.beginArray();
        for (int i = 0; i < flags.size(); i++) {
            if ((value & flags.get(i).mask()) != 0) {
                visitor.label(flags.get(i).name());
            }
        }
        visitor.endArray(0);
        visitor.endStruct();
    }

    @Override
    ValueType type() {
        return new ValueType.Struct(List.of(
                new Field(VALUE, stored.type(), ""),
                new Field(FLAGS, new ValueType.Array(ValueType.Simple.ENUMERATION), "")));
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        stored.copy(state, output);
    }

    @Override
    boolean isFlat() {
        return true;
    }
}
