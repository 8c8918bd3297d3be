package dev.ringmark.analysis.export;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.Chronicle;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.SupportEvents;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.ThreadState;
import dev.ringmark.analysis.samples.StackLookup;
import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.states.ThreadStates;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.ValueVisitor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes traces for viewers of time lines: spans and the JVM's events as slices, threads' states below them, and other events and losses as instants. The arguments that
 * are not fields start with {@code @}, as no field can.
 */
public final class Timeline {
    private static final long NS_PER_DAY = 86_400 * Timestamps.NS_PER_SECOND;
    private static final long MAX_HELD_BYTES = 32 << 20;
    private static final int MAX_SAMPLE_FRAMES = 32;
    private static final byte[] NO_ARGUMENTS = {};

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Beginning(
            Track track,
            Track.Opening opening,
            String eventName,
            Operation operation,
            byte[] arguments,
            Arrows.@Nullable Handoff handoff,
            @Nullable RemoteCall call) {
        String name() {
            return sliceName(eventName, operation);
        }
    }

    private final TimelineEncoder encoder;
    private final Tracks tracks;
    private final Arrows arrows;
    private final BoundedOperations operations;
    private final SpanPairs<Beginning> spans = new SpanPairs<>(new Pairing());
    private final MissingEvents missing = new MissingEvents();
    private final JvmEvent.Reader jvm = new JvmEvent.Reader();
    private final ByIndex<EventDefinition, Boolean> supporting = new ByIndex<>(SupportEvents::includes);
    private final StackLookup stacks;
    private boolean hasSwitches;
    private long originNs;
    private long heldBytes;
    private long split;

    private Timeline(TimelineEncoder encoder, EventCursor cursor) {
        this.encoder = encoder;
        tracks = new Tracks(encoder);
        arrows = new Arrows(encoder, tracks);
        operations = new BoundedOperations(cursor);
        stacks = new StackLookup(cursor);
    }

    /** Returns messages for the user about what the output lacks. They are not escaped. */
    public static List<String> writePerfetto(EventCursor cursor, OutputStream out) throws IOException {
        Chronicle.configure();
        return new Timeline(new PerfettoEncoder(out), cursor).write(cursor);
    }

    /** Returns the same as {@link #writePerfetto}. */
    public static List<String> writeChromeJson(EventCursor cursor, OutputStream out) throws IOException {
        Chronicle.configure();
        return new Timeline(new ChromeEncoder(out), cursor).write(cursor);
    }

    private List<String> write(EventCursor cursor) throws IOException {
        boolean more = cursor.next();
        originNs = encoder.start(more ? cursor.timeNs() : 0);
        try (stacks) {
            for (; more; more = cursor.next()) {
                add(cursor);
            }
            arrows.finish();
            if (hasSwitches) {
                ThreadStates.read(cursor, new StateRows(encoder, tracks, originNs)::add);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        for (Beginning span : spans.inFlight()) {
            boolean nested = span.track().release(span.opening());
            long startNs = relative(span.opening().startNs());
            encoder.slice(new Slice(
                    span.track(),
                    span.name(),
                    startNs,
                    Slice.UNFINISHED,
                    Slice.Row.of(nested),
                    span.arguments(),
                    NO_ARGUMENTS,
                    arrows.submit(span.handoff(), startNs)));
        }
        encoder.finish();
        List<String> notes = new ArrayList<>(missing.summaries());
        if (split > 0) {
            notes.add("too many spans were open at once, so the values of " + Labels.count(split)
                    + " are on an instant at their beginning");
        }
        return notes;
    }

    /** The midnight that starts the day before, since the first event may be the end of a long span. */
    static long dayBefore(long timeNs) {
        return Math.max(Math.floorDiv(timeNs, NS_PER_DAY) - 1, Long.MIN_VALUE / NS_PER_DAY) * NS_PER_DAY;
    }

    private void add(EventCursor cursor) throws IOException {
        Loss loss = cursor.loss();
        JvmEvent reported = loss == null ? jvm.read(cursor) : null;
        if (loss != null) {
            addLoss(cursor, loss);
        } else if (reported != null) {
            addReported(cursor, reported);
        } else if (cursor.definition().spanPart() != null) {
            spans.add(cursor);
        } else if (supporting.get(cursor.definition().index(), cursor.definition())) {
            noteSwitch(cursor);
        } else {
            Sample sample = Sample.read(cursor);
            if (sample == null) {
                addInstant(cursor);
            } else {
                addSample(cursor, sample);
            }
        }
    }

    /** The states are written last. A thread that writes no event itself has its name only here. */
    private void noteSwitch(EventCursor event) throws IOException {
        if (event.definition().name().equals(ThreadState.SWITCH) && event.threadId() > 0) {
            hasSwitches = true;
            var unused = tracks.ofOtherThread(event, event.threadId(), event.threadName());
        }
    }

    /** At its own time and on the sampled thread. */
    private void addSample(EventCursor event, Sample sample) throws IOException {
        Track track = tracks.ofOtherThread(event, sample.threadId(), sample.threadName());
        ValueVisitor values = encoder.arguments();
        values.name(sample.kind() == Sample.Kind.CPU ? "period_ns" : "bytes");
        values.integer(sample.weight(), true);
        if (sample.type() != null) {
            values.name("type");
            values.label(sample.type());
        }
        List<String> frames = stacks.of(sample, event.timeNs()).frames();
        if (!frames.isEmpty()) {
            values.name("@stack");
            values.beginArray();
            frames.stream().limit(MAX_SAMPLE_FRAMES).forEach(values::label);
            values.endArray(Math.max(0, frames.size() - MAX_SAMPLE_FRAMES));
        }
        encoder.instant(track, sample.kind().event, relative(sample.timeNs()), encoder.takeArguments());
    }

    private void addInstant(EventCursor event) throws IOException {
        encoder.instant(tracks.ofEvent(event), event.definition().name(), relative(event.timeNs()), arguments(event));
    }

    /** At its own time and with the thread that waited, not where and when the agent wrote it. */
    private void addReported(EventCursor event, JvmEvent reported) throws IOException {
        boolean isWait = reported.role() == JvmEvent.Role.WAIT && reported.threadId() != EventCursor.UNKNOWN;
        Track track =
                isWait ? tracks.ofOtherThread(event, reported.threadId(), reported.threadName()) : tracks.ofJvm(event);
        encoder.slice(new Slice(
                track,
                reported.name(),
                relative(reported.startNs()),
                relative(reported.endNs()),
                isWait ? Slice.Row.WAITS : Slice.Row.OWN,
                arguments(event),
                NO_ARGUMENTS,
                null));
    }

    private void addLoss(EventCursor cursor, Loss loss) throws IOException {
        missing.add(loss);
        ValueVisitor values = encoder.arguments();
        values.name("events");
        values.integer(loss.events(), true);
        if (loss.packets() > 0) {
            values.name("packets");
            values.integer(loss.packets(), true);
        }
        values.name("cause");
        values.label(loss.cause());
        values.name("since");
        values.label(Timestamps.format(loss.fromNs()));
        if (loss.toNs() > cursor.timeNs()) {
            values.name("until");
            values.label(Timestamps.format(loss.toNs()));
        }
        byte[] arguments = encoder.takeArguments();
        String name = loss.skipped() ? "skipped events" : "lost events";
        encoder.instant(tracks.ofLosses(cursor), name, relative(cursor.timeNs()), arguments);
    }

    private void addSlice(EventCursor end, @Nullable Beginning beginning) throws IOException {
        Track here = tracks.ofEvent(end);
        Track track = beginning == null ? here : beginning.track();
        long startNs = end.timeNs() - end.spanDurationNs();
        boolean nested = beginning == null
                ? track.isFreeFrom(startNs, RequestId.of(end))
                : track.release(beginning.opening()) && track.equals(here);
        if (nested) {
            startNs = beginning == null ? startNs : beginning.opening().startNear(startNs);
            track.place(startNs, end.timeNs(), RequestId.of(end));
        }
        byte[] arguments = beginning == null ? arguments(end) : beginning.arguments();
        if (beginning != null) {
            end.visitFields(encoder.arguments());
        }
        if (end.spanFailed()) {
            encoder.arguments().name("@failure");
            end.visitSpanFailure(encoder.arguments());
        }
        byte[] outcome = encoder.takeArguments();
        String name = sliceName(
                end.definition().name(), operations.ended(end, beginning == null ? null : beginning.operation()));
        Slice.Flow flow = arrows.submit(beginning == null ? arrows.read(end) : beginning.handoff(), relative(startNs));
        encoder.slice(new Slice(
                track,
                name,
                relative(startNs),
                relative(end.timeNs()),
                Slice.Row.of(nested),
                arguments,
                outcome,
                flow));
        RemoteCall call = RemoteCall.read(end, beginning == null ? null : beginning.call());
        if (call != null) {
            arrows.addCall(end, call, track, relative(startNs));
        }
    }

    private static String sliceName(String eventName, Operation operation) {
        return operation.label().isEmpty() ? eventName : operation.title();
    }

    private byte[] arguments(EventCursor event) {
        ValueVisitor values = encoder.arguments();
        event.visitFields(values);
        if (!event.definition().context().isEmpty()) {
            values.name("@context");
            values.beginStruct();
            event.visitContext(values);
            values.endStruct();
        }
        String traceId = Labels.traceId(event.traceIdHigh(), event.traceIdLow());
        if (traceId != null) {
            values.name("@trace_id");
            values.label(traceId);
        }
        List<String> stack = event.stack();
        if (stack != null) {
            values.name("@stack");
            values.beginArray();
            stack.forEach(values::label);
            values.endArray(0);
        }
        if (event.definition().spanPart() == SpanPart.END) {
            values.name("@beginning");
            values.label("missing");
        }
        return encoder.takeArguments();
    }

    /** Viewers drop negative times. */
    private long relative(long timeNs) {
        return timeNs <= originNs ? 0 : timeNs - originNs;
    }

    private final class Pairing implements SpanPairs.Listener<Beginning> {
        @Override
        public Beginning began(EventCursor event) {
            try {
                byte[] arguments = NO_ARGUMENTS;
                if (heldBytes < MAX_HELD_BYTES) {
                    arguments = arguments(event);
                    heldBytes += arguments.length;
                } else {
                    split++;
                    addInstant(event);
                }
                Track track = tracks.ofEvent(event);
                return new Beginning(
                        track,
                        track.open(event.timeNs(), RequestId.of(event)),
                        event.definition().name(),
                        operations.of(event),
                        arguments,
                        arrows.read(event),
                        RemoteCall.read(event, null));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void finished(EventCursor end, @Nullable Beginning beginning) {
            heldBytes -= beginning == null ? 0 : beginning.arguments().length;
            try {
                addSlice(end, beginning);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void beganLate(EventCursor event) {
            try {
                addInstant(event);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Writes it as an instant, since its end may still come and produce the slice. */
        @Override
        public void forgot(Beginning span) {
            heldBytes -= span.arguments().length;
            span.track().release(span.opening());
            split++;
            try {
                encoder.instant(
                        span.track(), span.name(), relative(span.opening().startNs()), span.arguments());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
