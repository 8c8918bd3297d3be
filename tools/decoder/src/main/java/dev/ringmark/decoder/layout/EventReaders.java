package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.fields.ByteScan;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.FixedRun;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.StringReader;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.model.EventClass;
import dev.ringmark.decoder.model.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readers for one event id, and the fields among them that have a meaning to the decoder. */
public final class EventReaders {
    /** The members of an event's context that hold its request's id. */
    public record TraceIdFields(IntegerReader high, IntegerReader low) {}

    private static final Set<String> RINGMARK_CONTEXT = Set.of("thread_name", "stack", "trace_id_high", "trace_id_low");

    public final long id;
    public final EventDefinition definition;
    public final StructReader context;
    public final StructReader fields;
    public final @Nullable FieldReader threadName;
    public final @Nullable FieldReader stack;
    public final @Nullable TraceIdFields traceId;
    public final @Nullable SpanFields span;

    /** How many slots it uses, with those of its packet. */
    public final int slots;

    /** This and the next three are set by {@link #plan}. Null for an event that names its thread. */
    public @Nullable ByteScan body;

    public int fieldsOffset;

    /** The body's size if the only value needed from it is a leading 32-bit little-endian thread id; otherwise 0. */
    public int plainBits;

    public boolean planned;

    /** The shared context is the stream's, which comes before the event's own. */
    EventReaders(
            EventClass event,
            List<EventDefinition.Field> sharedContext,
            ReaderCompiler compiler,
            DefinitionTable catalog,
            Environment environment) {
        id = event.id();
        StructReader ownContext = compiler.enter(Scope.EVENT_CONTEXT, event.context());
        StructReader stored = compiler.enter(Scope.EVENT_FIELDS, event.fields());
        slots = compiler.slotsInUse();
        compiler.leave(2);
        boolean ringmark = environment.isRingmark();
        threadName = ringmark && ownContext.member("thread_name") instanceof StringReader name ? name : null;
        stack = ringmark && ownContext.member("stack") instanceof StringReader text ? text : null;
        traceId = ringmark ? traceIdIn(ownContext) : null;
        if (traceId != null) {
            catalog.noteTraceIds();
        }
        EventAnnotations notes = new EventAnnotations(environment, event);
        span = SpanFields.find(notes.spanPart(), stored);
        fields = span == null ? stored : stored.hidingFirst(span.memberCount());
        context = ringmark ? ownContext.hiding(RINGMARK_CONTEXT) : ownContext;
        List<EventDefinition.Field> shownContext = new ArrayList<>(sharedContext);
        shownContext.addAll(context.describeMembers());
        definition = catalog.definition(
                notes, span == null ? null : span.part(), fields.describeMembers(), List.copyOf(shownContext));
    }

    /** Called at the first event, when it is known which integers of the stream's context are kept. */
    public void plan(StreamLayout stream) {
        planned = true;
        if (threadName != null) {
            return;
        }
        body = ByteScan.of(stream.eventContext, context, fields);
        FixedRun.Builder flat = new FixedRun.Builder(Byte.SIZE);
        if (!flat.accepts(stream.eventContext) || !flat.accepts(context) || !flat.accepts(fields)) {
            return;
        }
        flat.add(stream.eventContext);
        flat.add(context);
        long beforeFields = flat.add(fields);
        FixedRun run = flat.build();
        if (run.bits > 0 && run.bits <= Integer.MAX_VALUE) {
            fieldsOffset = (int) beforeFields;
            IntegerReader thread = stream.origin.threadId;
            boolean plain = thread != null
                    && thread.bits == Integer.SIZE
                    && thread.isLittleEndianWord()
                    && run.keepsOnlyAtStart(thread);
            plainBits = plain ? (int) run.bits : 0;
        }
    }

    private static @Nullable TraceIdFields traceIdIn(StructReader context) {
        IntegerReader high = context.integer("trace_id_high");
        IntegerReader low = context.integer("trace_id_low");
        return high == null || low == null ? null : new TraceIdFields(high, low);
    }
}
