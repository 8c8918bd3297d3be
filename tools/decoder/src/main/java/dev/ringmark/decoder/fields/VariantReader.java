package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads whichever option the value of an earlier enumeration chooses. */
public final class VariantReader extends FieldReader {
    public record Option(Label label, FieldReader reader) {}

    final IntegerReader tag;
    final List<Option> options;

    private final LabelTable labels;
    private final FieldReader[] readers;
    private final boolean maybeNull;

    public VariantReader(IntegerReader tag, List<Option> options, boolean maybeNull) {
        super(1, VARIABLE);
        this.tag = tag;
        this.options = options;
        this.maybeNull = maybeNull;
        List<Label> chosenBy = new ArrayList<>();
        readers = new FieldReader[options.size()];
        for (Option option : options) {
            readers[chosenBy.size()] = option.reader();
            chosenBy.add(option.label());
        }
        labels = new LabelTable(chosenBy, tag.signed);
    }

    /** The tag, if it only says whether the value is null. */
    public @Nullable IntegerReader nullTag() {
        return maybeNull ? tag : null;
    }

    @Override
    ValueType type() {
        return maybeNull ? readers[1].type() : ValueType.Simple.ANY;
    }

    @Override
    void scan(DecodeState state) {
        chosen(state).scan(state);
    }

    @Override
    void visit(DecodeState state, ValueVisitor visitor) {
        chosen(state).visit(state, visitor);
    }

    @Override
    void copy(DecodeState state, BitOutput output) {
        chosen(state).copy(state, output);
    }

    private FieldReader chosen(DecodeState state) {
        long value = tag.value(state);
        int index = labels.indexOf(value);
        if (index != LabelTable.NONE) {
            return readers[index];
        }
        throw new StreamException("a variant has no option for the tag " + value);
    }
}
