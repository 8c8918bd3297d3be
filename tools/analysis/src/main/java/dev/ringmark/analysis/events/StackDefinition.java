package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.StackEvents;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the events that define the stacks of samples. Ids are unique within a JVM. */
public sealed interface StackDefinition {
    /** Its text is as in {@code com.shop.Cart.total:42}. */
    record Frame(long id, String text) implements StackDefinition {}

    /** A stack, by the ids of its frames from the innermost. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Frames(long id, int[] frameIds, boolean truncated) implements StackDefinition {}

    long id();

    /** Null for any other event. */
    static @Nullable StackDefinition read(EventCursor event) {
        String name = event.definition().name();
        if (!StackEvents.includes(name)) {
            return null;
        }
        FieldsByName fields = new FieldsByName(event);
        if (name.equals(StackEvents.STACK)) {
            return new Frames(
                    fields.number("stack_id", 0),
                    fields.integers("frame_ids"),
                    Boolean.TRUE.equals(fields.get("truncated")));
        }
        long line = fields.number("line", 0);
        String method = Objects.requireNonNullElse(fields.text("method"), SampledStacks.UNKNOWN_FRAME);
        return new Frame(fields.number("frame_id", -1), line > 0 ? method + ":" + line : method);
    }
}
