package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueType;
import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.Type.Label;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads whichever option the value of an earlier integer chooses. An optional is a variant that may choose none. */
public final class VariantReader extends FieldReader {
    public record Option(Label label, FieldReader reader) {}

    public enum Kind {
        ANY,
        /** Ringmark's: null, or else the second option. */
        NULLABLE,
        /** All options are one reader, and any other tag gives null. */
        OPTIONAL
    }

    final IntegerReader tag;
    final List<Option> options;

    private final LabelTable labels;
    private final FieldReader[] readers;
    private final Kind kind;
    private final ValueType type;

    /** Holds the latest choice. */
    private final int slot;

    /** The value is the field whose type the variant has, unless it is of the kind {@code ANY}. */
    public VariantReader(IntegerReader tag, List<Option> options, Kind kind, @Nullable FieldReader value, int slot) {
        super(1, VARIABLE);
        this.tag = tag;
        this.options = options;
        this.kind = kind;
        this.slot = slot;
        type = value == null ? ValueType.Simple.ANY : value.type();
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
        return kind == Kind.NULLABLE ? tag : null;
    }

    Set<FieldReader> distinctOptions() {
        return new LinkedHashSet<>(List.of(readers));
    }

    boolean hasChosen(FieldReader option, DecodeState state) {
        int index = (int) state.slots[slot];
        return index != LabelTable.NONE && readers[index].equals(option);
    }

    @Override
    void addTo(ByteScan.Builder scan) {
        scan.variant(this, readers);
    }

    @Override
    ValueType type() {
        return type;
    }

    @Override
    public boolean scanUntil(FieldReader target, DecodeState state) {
        return chosen(state).scanUntil(target, state);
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

    boolean isOptional() {
        return kind == Kind.OPTIONAL;
    }

    /** The option's position, or {@link LabelTable#NONE}. */
    int choose(DecodeState state) {
        int index = labels.indexOf(tag.value(state));
        state.slots[slot] = index;
        return index;
    }

    private FieldReader chosen(DecodeState state) {
        int index = choose(state);
        if (index != LabelTable.NONE) {
            return readers[index];
        }
        if (isOptional()) {
            return NullableReaders.ABSENT;
        }
        throw new StreamException("a variant has no option for the tag " + tag.value(state));
    }
}
