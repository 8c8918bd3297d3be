package dev.ringmark.decoder.fields;

import dev.ringmark.decoder.ValueVisitor;
import org.jspecify.annotations.Nullable;

/** A field that may be Ringmark's text, which follows its length and may stand for null. */
public interface RingmarkText {
    /** Null if it is any other field. */
    @Nullable
    IntegerReader textLength();

    /** This and the next need the input at the start of a field that was scanned before. */
    boolean isNullText(DecodeState state);

    void visit(DecodeState state, ValueVisitor visitor);
}
