package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.StringReader;
import dev.ringmark.decoder.fields.StructReader;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a stream's event context that say who wrote an event, under the names that LTTng gives them. */
public final class OriginFields {
    public final @Nullable IntegerReader threadId;
    public final @Nullable IntegerReader processId;
    public final @Nullable FieldReader threadName;

    public final long threadNameOffset;

    /** The rest of the context. */
    public final StructReader others;

    OriginFields(StructReader context) {
        // Prefers the ids inside the process's own namespace, which are the ones that a Ringmark trace has.
        String thread = context.member("vtid") instanceof IntegerReader ? "vtid" : "tid";
        String process = context.member("vpid") instanceof IntegerReader ? "vpid" : "pid";
        threadId = context.integer(thread);
        processId = context.integer(process);
        FieldReader name = context.member("procname");
        threadName =
                name instanceof StringReader || (name instanceof ArrayReader text && text.isFixedText()) ? name : null;
        threadNameOffset = threadName == null ? -1 : context.offsetOf(threadName);
        others = context.hiding(new HashSet<>(List.of(
                threadId == null ? "" : thread,
                processId == null ? "" : process,
                threadName == null ? "" : "procname")));
    }
}
