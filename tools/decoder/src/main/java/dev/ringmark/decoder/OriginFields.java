package dev.ringmark.decoder;

import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a stream's event context that say who wrote an event, under the names that LTTng gives them. */
final class OriginFields {
    final @Nullable IntegerReader threadId;
    final @Nullable IntegerReader processId;
    final @Nullable ArrayReader threadName;

    /** The rest of the context. */
    final StructReader others;

    OriginFields(StructReader context) {
        // The ids that a process sees itself come first, as they are those of a Ringmark trace.
        String thread = context.member("vtid") instanceof IntegerReader ? "vtid" : "tid";
        String process = context.member("vpid") instanceof IntegerReader ? "vpid" : "pid";
        threadId = context.integer(thread);
        processId = context.integer(process);
        threadName = context.member("procname") instanceof ArrayReader text && text.isFixedText() ? text : null;
        others = context.hiding(new HashSet<>(List.of(
                threadId == null ? "" : thread,
                processId == null ? "" : process,
                threadName == null ? "" : "procname")));
    }
}
