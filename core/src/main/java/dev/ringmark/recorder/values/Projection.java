package dev.ringmark.recorder.values;

/** Picks the fields that one recording stores out of a tracepoint's record or a marker's {@link SlotValues}. */
public interface Projection {
    Encodable project(Object payload);
}
