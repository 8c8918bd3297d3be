package dev.ringmark.decoder;

import dev.ringmark.decoder.model.ClockClass;
import dev.ringmark.decoder.model.EventClass;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readers for one class of stream, and the fields among them that have a meaning to the decoder. */
final class StreamLayout {
    /**
     * The readers for one event id.
     *
     * @param threadName the member of {@code context} that names the thread
     * @param stack the member of {@code context} that holds a stack trace
     */
    record Event(
            EventDefinition definition,
            StructReader context,
            StructReader shownContext,
            @Nullable FieldReader threadName,
            @Nullable FieldReader stack,
            @Nullable TraceIdFields traceId,
            @Nullable SpanFields span,
            StructReader fields) {}

    /** The members of an event's context that hold its request's id. */
    record TraceIdFields(IntegerReader high, IntegerReader low) {
        static @Nullable TraceIdFields find(StructReader context) {
            IntegerReader high = context.integer("trace_id_high");
            IntegerReader low = context.integer("trace_id_low");
            return high == null || low == null ? null : new TraceIdFields(high, low);
        }
    }

    final StructReader packetContext;
    final StructReader eventHeader;
    final StructReader eventContext;
    final StructReader shownContext;
    final ClockClass clock;
    final @Nullable IntegerReader cpu;

    /** Stands in where the event header has no id, which only a stream with one kind of event may do. */
    final long defaultEventId;

    final @Nullable IntegerReader packetBits;
    final @Nullable IntegerReader contentBits;
    final @Nullable IntegerReader endTime;
    final @Nullable IntegerReader lostSoFar;
    final boolean countsSkips;
    final @Nullable IntegerReader lossCause;
    final @Nullable IntegerReader threadId;

    /** Null for a stream without events, where the next total makes up for a packet that is missing. */
    final @Nullable IntegerReader sequence;

    /** Ids are nearly always small, and then need no hashing or boxing. */
    private final @Nullable Event[] eventsBySmallId;

    private final Map<Long, Event> eventsByLargeId = new HashMap<>();

    StreamLayout(StreamClass stream, TraceClass trace, ReaderCompiler compiler, Catalog catalog) {
        Environment environment = new Environment(trace.environment());
        boolean ringmark = environment.isRingmark();
        packetContext = compiler.enter(Scope.PACKET_CONTEXT, stream.packetContext());
        eventHeader = compiler.enter(Scope.EVENT_HEADER, stream.eventHeader());
        eventContext = compiler.enter(Scope.STREAM_EVENT_CONTEXT, stream.eventContext());
        shownContext = eventContext.hiding(Set.of("vtid"));
        clock = onlyClock(compiler.takeClocks(), stream, trace);

        packetBits = packetContext.integer("packet_size");
        contentBits = packetContext.integer("content_size");
        cpu = packetContext.integer("cpu_id");
        endTime = packetContext.integer("timestamp_end");
        IntegerReader skippedSoFar = ringmark ? packetContext.integer("events_skipped") : null;
        countsSkips = skippedSoFar != null;
        lostSoFar = countsSkips ? skippedSoFar : packetContext.integer("events_discarded");
        sequence = stream.events().isEmpty() ? null : packetContext.integer("packet_seq_num");
        lossCause = ringmark ? packetContext.integer("cause") : null;
        threadId = eventContext.integer("vtid");

        defaultEventId = stream.events().size() == 1 ? stream.events().get(0).id() : -1;
        eventsBySmallId = new Event[2 * stream.events().size()];
        for (EventClass declared : stream.events()) {
            Event event = compile(declared, compiler, catalog, environment);
            if (declared.id() >= 0 && declared.id() < eventsBySmallId.length) {
                eventsBySmallId[(int) declared.id()] = event;
            } else {
                eventsByLargeId.put(declared.id(), event);
            }
        }
        compiler.leave(3);
    }

    Event event(long id) {
        Event event = id >= 0 && id < eventsBySmallId.length ? eventsBySmallId[(int) id] : eventsByLargeId.get(id);
        if (event == null) {
            throw new StreamException("the event id " + id + " is not declared");
        }
        return event;
    }

    private Event compile(EventClass event, ReaderCompiler compiler, Catalog catalog, Environment environment) {
        try {
            StructReader context = compiler.enter(Scope.EVENT_CONTEXT, event.context());
            StructReader fields = compiler.enter(Scope.EVENT_FIELDS, event.fields());
            compiler.leave(2);
            boolean ringmark = environment.isRingmark();
            FieldReader threadName =
                    ringmark && context.member("thread_name") instanceof StringReader name ? name : null;
            FieldReader stack = ringmark && context.member("stack") instanceof StringReader text ? text : null;
            TraceIdFields traceId = ringmark ? TraceIdFields.find(context) : null;
            if (traceId != null) {
                catalog.noteTraceIds();
            }
            EventNotes notes = new EventNotes(environment, event);
            SpanFields span = SpanFields.find(notes.spanPart(), fields);
            StructReader shown = span == null ? fields : fields.hidingFirst(span.memberCount());
            StructReader ownContext = ringmark
                    ? context.hiding(Set.of("thread_name", "stack", "trace_id_high", "trace_id_low"))
                    : context;
            List<EventDefinition.Field> contextFields = new ArrayList<>(shownContext.describeMembers());
            contextFields.addAll(ownContext.describeMembers());
            EventDefinition definition = catalog.definition(
                    notes, span == null ? null : span.part(), shown.describeMembers(), List.copyOf(contextFields));
            return new Event(definition, context, ownContext, threadName, stack, traceId, span, shown);
        } catch (MetadataException e) {
            throw new MetadataException("in the event " + event.name() + ", " + e.getMessage());
        }
    }

    private static ClockClass onlyClock(Set<String> names, StreamClass stream, TraceClass trace) {
        if (names.isEmpty() && !stream.events().isEmpty()) {
            throw new MetadataException("events without a time are not supported; read this trace with babeltrace2");
        }
        names.remove("");
        if (names.isEmpty()) {
            // Time stamps that name no clock mean the trace's only one.
            names.addAll(trace.clocks().keySet());
        }
        if (names.size() > 1) {
            throw new MetadataException("stream " + stream.id() + " has several clocks, which is not supported");
        }
        if (names.isEmpty()) {
            return ClockClass.DEFAULT;
        }
        String name = names.iterator().next();
        ClockClass clock = trace.clocks().get(name);
        if (clock == null) {
            throw new MetadataException("the clock " + name + " is not declared");
        }
        return clock;
    }
}
