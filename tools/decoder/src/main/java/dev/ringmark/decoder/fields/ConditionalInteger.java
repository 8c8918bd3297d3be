package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.files.StreamException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands for an integer inside variants or optionals: the last of some candidates that the data really has. */
final class ConditionalInteger extends IntegerReader {
    /** That a variant has chosen that option, and that the variants around it have chosen theirs. */
    record Condition(@Nullable Condition outer, VariantReader variant, FieldReader option) {
        /** The outer ones first, as a variant that was not read has a stale choice. */
        boolean holds(DecodeState state) {
            return (outer == null || outer.holds(state)) && variant.hasChosen(option, state);
        }
    }

    record Candidate(IntegerReader field, @Nullable Condition condition) {}

    private final List<Candidate> candidates;
    private final String name;

    private ConditionalInteger(IntegerReader first, List<Candidate> candidates, String name) {
        super(first.declared, first.bigEndian, -1, Role.NONE, null, first.isBoolean());
        this.candidates = candidates;
        this.name = name;
    }

    /** Keeps the candidates, of which there must be at least one. A single one that is always there stands for itself. */
    static IntegerReader of(List<Candidate> candidates, String name) {
        for (Candidate candidate : candidates) {
            candidate.field().keep();
        }
        Candidate last = candidates.get(candidates.size() - 1);
        return last.condition() == null ? last.field() : new ConditionalInteger(last.field(), candidates, name);
    }

    @Nullable
    IntegerReader holder(DecodeState state) {
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Condition condition = candidates.get(i).condition();
            if (condition == null || condition.holds(state)) {
                return candidates.get(i).field();
            }
        }
        return null;
    }

    @Override
    public long value(DecodeState state) {
        IntegerReader holder = holder(state);
        if (holder == null) {
            throw new StreamException(name + " is needed, but is in an option that was not chosen");
        }
        return holder.value(state);
    }
}
