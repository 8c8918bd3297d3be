package dev.ringmark.compiler;

import dev.ringmark.eventlist.ResultType;
import dev.ringmark.format.Field;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.format.tracepoint.RecordLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The constant argument of an {@code Attribute.result}. The factories throw {@link IllegalArgumentException} if the
 * recorder would refuse it.
 *
 * @param layout null unless it is a record
 */
record GivenResult(
        ResultType type, SpanResult result, @Nullable RecordLayout layout) {
    static final GivenResult NONE = new GivenResult(ResultType.NONE, SpanResult.NONE, null);

    static GivenResult ofFormat(String format, List<Field> earlier) {
        return new GivenResult(new ResultType(format, ""), MarkerFormat.parseResult(format, earlier), null);
    }

    static GivenResult ofRecord(MirroredType record, List<Field> earlier) {
        RecordLayout layout = RecordLayout.of(record);
        return new GivenResult(new ResultType("", record.name()), SpanResult.of("", layout.fields(), earlier), layout);
    }
}
