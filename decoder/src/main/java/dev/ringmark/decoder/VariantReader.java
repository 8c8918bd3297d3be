package dev.ringmark.decoder;

import dev.ringmark.decoder.model.Type.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads whichever option the value of an earlier enumeration chooses. */
final class VariantReader extends FieldReader {
    record Option(Label label, FieldReader reader) {}

    private final IntegerReader tag;
    private final Option[] options;
    private final boolean maybeNull;

    VariantReader(IntegerReader tag, List<Option> options, boolean maybeNull) {
        super(1, VARIABLE);
        this.tag = tag;
        this.options = options.toArray(new Option[0]);
        this.maybeNull = maybeNull;
    }

    /** The tag, if it only says whether the value is null. */
    @Nullable
    IntegerReader nullTag() {
        return maybeNull ? tag : null;
    }

    @Override
    ValueType type() {
        return maybeNull ? options[1].reader().type() : ValueType.Simple.ANY;
    }

    @Override
    void scan(DecodeState state) {
        chosen(state).scan(state);
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        chosen(state).visit(state, visitor);
    }

    private FieldReader chosen(DecodeState state) {
        long value = tag.value(state);
        for (Option option : options) {
            if (option.label().covers(value)) {
                return option.reader();
            }
        }
        throw new StreamException("a variant has no option for the tag " + value);
    }
}
