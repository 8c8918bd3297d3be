package dev.ringmark.decoder;

import dev.ringmark.decoder.model.Type.Label;
import java.util.List;

/** Reads whichever option the value of an earlier enumeration chooses. */
final class VariantReader extends FieldReader {
    record Option(Label label, FieldReader reader) {}

    private final IntegerReader tag;
    private final Option[] options;

    VariantReader(IntegerReader tag, List<Option> options) {
        super(1, VARIABLE);
        this.tag = tag;
        this.options = options.toArray(new Option[0]);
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
