package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.RingmarkText;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.fields.StructReader.Member;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that a span's event starts with. A beginning has no duration and no failure. */
public record SpanFields(
        SpanPart part,
        IntegerReader id,
        @Nullable IntegerReader duration,
        @Nullable RingmarkText failure,
        long failureOffset) {
    private static final int MEMBERS_OF_BEGINNING = 1;

    /** The id, the duration, and the failure after its length. */
    private static final int MEMBERS_OF_END = 4;

    /**
     * Null unless the fields start as that part requires. The event is then treated as an instant with all its fields.
     */
    static @Nullable SpanFields find(@Nullable SpanPart part, StructReader fields) {
        IntegerReader id = part == null ? null : fields.plainInteger(0, Long.SIZE);
        if (part == null || id == null) {
            return null;
        }
        if (part == SpanPart.BEGIN) {
            return new SpanFields(part, id, null, null, -1);
        }
        List<Member> members = fields.members();
        IntegerReader duration = fields.plainInteger(1, Long.SIZE);
        if (duration != null
                && members.size() >= MEMBERS_OF_END
                && members.get(3).reader() instanceof RingmarkText failure
                && members.get(2).reader().equals(failure.textLength())) {
            return new SpanFields(
                    part, id, duration, failure, fields.offsetOf(members.get(3).reader()));
        }
        return null;
    }

    int memberCount() {
        return part == SpanPart.BEGIN ? MEMBERS_OF_BEGINNING : MEMBERS_OF_END;
    }
}
