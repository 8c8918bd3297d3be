package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.fields.CompactHeader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.EventClass;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readers for one class of stream, and the fields among them that have a meaning to the decoder. */
public final class StreamLayout {
    private static final Set<String> STANDARD_PACKET_FIELDS = Set.of(
            "timestamp_begin",
            "timestamp_end",
            "content_size",
            "packet_size",
            "packet_seq_num",
            "events_discarded",
            "cpu_id");

    public final long id;
    public final StreamClock clock;
    public final StructReader packetContext;
    public final StructReader eventHeader;
    public final @Nullable CompactHeader compactHeader;
    public final StructReader eventContext;
    public final OriginFields origin;

    /** The packet's context with only the fields that CTF gives no meaning, or null if there are none. */
    public final @Nullable StructReader customPacketFields;

    /** Used if the event header has no id, which CTF 1.8 allows only in a stream with one kind of event. */
    public final long defaultEventId;

    public final @Nullable IntegerReader cpu;
    public final @Nullable IntegerReader packetBits;
    public final @Nullable IntegerReader contentBits;
    public final @Nullable IntegerReader beginTime;
    public final @Nullable IntegerReader endTime;
    public final @Nullable IntegerReader sequence;
    public final @Nullable IntegerReader lostSoFar;
    public final boolean countsSkips;
    public final @Nullable IntegerReader lossCause;
    public final boolean hasEvents;

    /** Whether it is one of Ringmark's streams of losses or skips. An event in it only repeats its packet's count. */
    public final boolean onlyCounts;

    public final boolean declaresLossEvent;

    /** Ids are nearly always small, and then need no hashing or boxing. */
    private final @Nullable EventReaders[] eventsBySmallId;

    private final Map<Long, EventReaders> eventsByLargeId = new HashMap<>();

    StreamLayout(StreamClass stream, TraceClass trace, ReaderCompiler compiler, DefinitionTable catalog) {
        Environment environment = new Environment(trace.environment());
        boolean ringmark = environment.isRingmark();
        id = stream.id();
        clock = new StreamClock(stream, trace, compiler.budget);
        compiler.useClock(clock.name);
        packetContext = compiler.enter(Scope.PACKET_CONTEXT, stream.packetContext());
        int sharedFields = ringmark ? 0 : compiler.fieldsInScope();
        eventHeader = compiler.enter(Scope.EVENT_HEADER, stream.eventHeader());

        eventContext = compiler.enter(Scope.STREAM_EVENT_CONTEXT, stream.eventContext());
        sharedFields += compiler.fieldsInScope();
        origin = new OriginFields(eventContext);

        cpu = packetContext.integer("cpu_id");
        packetBits = compiler.withRole(packetContext, FieldRole.PACKET_BITS);
        contentBits = compiler.withRole(packetContext, FieldRole.CONTENT_BITS);
        beginTime = compiler.withRole(packetContext, FieldRole.TIME);
        endTime = compiler.withRole(packetContext, FieldRole.END_TIME);
        sequence = compiler.withRole(packetContext, FieldRole.SEQUENCE);
        IntegerReader skippedSoFar = ringmark ? packetContext.integer("events_skipped") : null;
        countsSkips = skippedSoFar != null;
        lostSoFar = countsSkips ? skippedSoFar : compiler.withRole(packetContext, FieldRole.LOST_SO_FAR);
        lossCause = ringmark ? packetContext.integer("cause") : null;

        // Fields with a role are hidden already.
        StructReader custom = packetContext.hiding(
                !trace.ctf2() ? STANDARD_PACKET_FIELDS : cpu == null ? Set.of() : Set.of("cpu_id"));
        List<EventDefinition.Field> sharedContext = new ArrayList<>(ringmark ? List.of() : custom.describeMembers());
        customPacketFields = sharedContext.isEmpty() ? null : custom;
        sharedContext.addAll(origin.others.describeMembers());

        onlyCounts = lossCause != null && lostSoFar != null;
        declaresLossEvent = onlyCounts && !stream.events().isEmpty();
        List<EventClass> events = onlyCounts ? List.of() : stream.events();
        hasEvents = !events.isEmpty();
        defaultEventId = events.size() == 1 ? events.get(0).id() : trace.ctf2() ? 0 : -1;
        // Ringmark declares two of every eight ids.
        eventsBySmallId = new EventReaders[4 * events.size()];
        for (EventClass event : events) {
            compiler.budget.declare(1 + (sharedContext.isEmpty() ? 0 : sharedFields));
            try {
                add(new EventReaders(event, sharedContext, compiler, catalog, environment));
            } catch (MetadataException e) {
                throw new MetadataException("in the event " + event.name() + ", " + e.getMessage());
            }
        }
        compiler.leave(3);
        compactHeader = CompactHeader.recognize(eventHeader);
    }

    public EventReaders event(long eventId) {
        EventReaders event = isSmall(eventId) ? eventsBySmallId[(int) eventId] : eventsByLargeId.get(eventId);
        if (event == null) {
            throw new StreamException("the event id " + eventId + " is not declared");
        }
        return event;
    }

    /** Null for a large id, and for one that is not declared. */
    public @Nullable EventReaders eventWithSmallId(long eventId) {
        return isSmall(eventId) ? eventsBySmallId[(int) eventId] : null;
    }

    private void add(EventReaders event) {
        if (isSmall(event.id)) {
            eventsBySmallId[(int) event.id] = event;
        } else {
            eventsByLargeId.put(event.id, event);
        }
    }

    private boolean isSmall(long eventId) {
        return eventId >= 0 && eventId < eventsBySmallId.length;
    }
}
