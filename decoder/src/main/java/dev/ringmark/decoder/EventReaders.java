package dev.ringmark.decoder;

import dev.ringmark.decoder.model.EventClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readers for one event id, and the fields among them that have a meaning to the decoder. */
final class EventReaders {
    /** The members of an event's context that hold its request's id. */
    record TraceIdFields(IntegerReader high, IntegerReader low) {}

    /** All that follows the header, where that has a fixed size and starts at a byte. */
    record FixedBody(FixedRun run, long contextOffset, long fieldsOffset) {}

    private static final Set<String> RINGMARK_CONTEXT = Set.of("thread_name", "stack", "trace_id_high", "trace_id_low");

    final long id;
    final EventDefinition definition;
    final StructReader context;
    final StructReader fields;
    final @Nullable FieldReader threadName;
    final @Nullable FieldReader stack;
    final @Nullable TraceIdFields traceId;
    final @Nullable SpanFields span;

    /** Null until {@link #plan}. */
    @Nullable
    FixedBody fixedBody;

    boolean planned;

    /** The shared context is the stream's, which comes before the event's own. */
    EventReaders(
            EventClass event,
            List<EventDefinition.Field> sharedContext,
            ReaderCompiler compiler,
            Catalog catalog,
            Environment environment) {
        id = event.id();
        StructReader ownContext = compiler.enter(Scope.EVENT_CONTEXT, event.context());
        StructReader stored = compiler.enter(Scope.EVENT_FIELDS, event.fields());
        compiler.leave(2);
        boolean ringmark = environment.isRingmark();
        threadName = ringmark && ownContext.member("thread_name") instanceof StringReader name ? name : null;
        stack = ringmark && ownContext.member("stack") instanceof StringReader text ? text : null;
        traceId = ringmark ? traceIdIn(ownContext) : null;
        if (traceId != null) {
            catalog.noteTraceIds();
        }
        EventNotes notes = new EventNotes(environment, event);
        span = SpanFields.find(notes.spanPart(), stored);
        fields = span == null ? stored : stored.hidingFirst(span.memberCount());
        context = ringmark ? ownContext.hiding(RINGMARK_CONTEXT) : ownContext;
        List<EventDefinition.Field> shownContext = new ArrayList<>(sharedContext);
        shownContext.addAll(context.describeMembers());
        definition = catalog.definition(
                notes, span == null ? null : span.part(), fields.describeMembers(), List.copyOf(shownContext));
    }

    /** Comes with the first event, when it is known which integers of the stream's context are kept. */
    void plan(StructReader streamContext) {
        planned = true;
        FixedRun.Builder body = new FixedRun.Builder(Byte.SIZE);
        if (threadName == null && body.accepts(streamContext) && body.accepts(context) && body.accepts(fields)) {
            body.add(streamContext);
            long contextOffset = body.add(context);
            long fieldsOffset = body.add(fields);
            FixedRun run = body.build();
            fixedBody = run.bits == 0 ? null : new FixedBody(run, contextOffset, fieldsOffset);
        }
    }

    private static @Nullable TraceIdFields traceIdIn(StructReader context) {
        IntegerReader high = context.integer("trace_id_high");
        IntegerReader low = context.integer("trace_id_low");
        return high == null || low == null ? null : new TraceIdFields(high, low);
    }
}
