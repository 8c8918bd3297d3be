package dev.ringmark.recorder;

import dev.ringmark.recorder.values.FieldEncoder;
import dev.ringmark.recorder.values.FieldSource;
import dev.ringmark.recorder.values.Projection;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.recorder.values.Slots;
import dev.ringmark.spi.MarkCall;

/**
 * How the fields of one definition travel from a call site to its sink.
 *
 * @param slots how a recording that takes them all stores them; not for a whole record
 * @param source where a filter finds them
 */
record Carriage(Definition definition, Slots slots, FieldSource source) {
    /** Each in a slot of its own if there are at most four, and otherwise as one {@link SlotValues}. */
    static Carriage inSlots(Definition definition, Slots slots) {
        boolean spread = slots.all().length <= MarkCall.MAX_ARGUMENTS;
        return new Carriage(definition, slots, spread ? new FieldSource.Spread() : new FieldSource.Kept());
    }

    static Carriage asRecord(Definition definition, RecordShape shape) {
        return new Carriage(definition, Slots.of(FieldEncoder.VARIABLE), new FieldSource.Whole(shape));
    }

    boolean isSpread() {
        return source instanceof FieldSource.Spread;
    }

    /** How they travel once they are one object, as they are in a span. */
    FieldSource payloadSource() {
        return isSpread() ? new FieldSource.Kept() : source;
    }

    /** The slots with nothing stored for the fields that the outlet omits. */
    Slots slotsFor(Outlet outlet) {
        return slots.keeping(
                definition.type().fields(), outlet.recorded().type().fields());
    }

    /** For the fields as one object. */
    Projection projectionFor(Outlet outlet) {
        return source instanceof FieldSource.Whole
                ? ((TracepointDefinition) definition)
                        .encoderFor(outlet.recorded().type())
                : slotsFor(outlet);
    }
}
