package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.events.HandOff;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.events.StackFrames;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.analysis.events.WaitCoverage;
import dev.ringmark.analysis.print.EventText;
import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.FieldValue;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The second pass: finds the calls, waits, pauses and losses that overlap each chosen span. */
final class EvidencePass implements SpanPairs.Listener<EvidencePass.Begun> {
    private static final int MAX_VALUE_CHARS = 400;
    private static final int MAX_TEXT_FIELDS = 4;
    private static final int MAX_SHARED_VALUES = 10_000;
    private static final int MAX_OPEN = 1000;

    /** A worker takes about this long to wake up. */
    private static final long LEAST_QUEUED_NS = 100_000;

    /** Has no call if no chosen span is of its thread or its request. */
    record Begun(@Nullable Call call, List<Evidence> near) {}

    private static final Begun UNRELATED = new Begun(null, List.of());

    private record TextField(String name, FieldValue value) {}

    private final Map<ThreadIdentity, List<Evidence>> byThread = new HashMap<>();
    private final Map<RequestId, List<Evidence>> byRequest = new HashMap<>();
    private final Map<ThreadIdentity, KnownWaits> knownWaits = new HashMap<>();
    /** One instance of each value that many calls or waits have. */
    private final Map<Object, Object> shared = new HashMap<>();

    private final ByIndex<EventDefinition, List<TextField>> textFields = new ByIndex<>(this::textFieldsOf);
    private final List<Evidence> all;
    private final EventCursor cursor;
    private final Operations operations;
    private final EventText text;
    private final long maxBytes;
    private long bytesUntilCheck;

    EvidencePass(List<Evidence> all, EventCursor cursor, List<String> chosenFields, long maxBytes) {
        this.all = all;
        this.cursor = cursor;
        this.maxBytes = maxBytes;
        operations = new Operations(cursor, chosenFields);
        text = new EventText(cursor);
        for (Evidence evidence : all) {
            Occurrence span = evidence.span;
            for (ThreadIdentity key :
                    List.of(ThreadIdentity.of(span.process(), span.threadId()), ThreadIdentity.of(span.process()))) {
                byThread.computeIfAbsent(key, first -> new ArrayList<>()).add(evidence);
            }
            if (span.request() != null) {
                byRequest
                        .computeIfAbsent(span.request(), first -> new ArrayList<>())
                        .add(evidence);
            }
        }
    }

    /** It reads to the end, since the JVM's events come late, and so do the ends of spans that merely overlap. */
    void run() {
        long firstNs = all.stream().mapToLong(one -> one.span.startNs()).min().orElse(0);
        cursor.select(new Selection().between(firstNs, Long.MAX_VALUE));
        SpanPairs<Begun> pairs = new SpanPairs<>(this);
        JvmEvent.Reader jvm = new JvmEvent.Reader();
        while (cursor.next()) {
            Loss loss = cursor.loss();
            JvmEvent reported = loss == null ? jvm.read(cursor) : null;
            if (loss != null) {
                lost(loss);
            } else if (reported != null) {
                reported(reported);
            } else if (cursor.definition().spanPart() == null) {
                covered(WaitCoverage.read(cursor));
            } else {
                pairs.add(cursor);
            }
        }
        pairs.inFlight().forEach(this::neverEnded);
        all.forEach(evidence -> evidence.knownWaits = knownWaits.get(ThreadIdentity.of(evidence.span.process())));
    }

    @Override
    public Begun began(EventCursor event) {
        return begin(event, event.timeNs());
    }

    @Override
    public void finished(EventCursor end, @Nullable Begun beginning) {
        Begun begun = beginning == null ? begin(end, SpanNode.startOf(end)) : beginning;
        Call call = begun.call();
        if (call == null) {
            return;
        }
        call.endAfter(end.spanDurationNs());
        call.endedElsewhere = end.threadId() != call.thread.id();
        if (beginning != null && end.definition().resultFields() > 0 && beginsInAny(call, begun.near())) {
            call.operation = share(operations.complete(call.operation, end), call);
            call.remote = call.remote == null ? null : RemoteCall.read(end, call.remote);
            call.values = share((call.values + " " + text.values(MAX_VALUE_CHARS)).strip(), call);
        }
        HandOff handOff = call.handOff;
        Call queue = handOff != null && handOff.queuedNs() >= LEAST_QUEUED_NS ? new Call(call, handOff) : null;
        for (Evidence evidence : begun.near()) {
            if (evidence.span.id() == call.id) {
                call.failure = text.failure(MAX_VALUE_CHARS);
                evidence.root = call;
            } else if (evidence.overlaps(call.startNs(), call.endNs())) {
                evidence.calls.offer(call);
                spend(call.bytes);
            }
            if (queue != null && evidence.span.id() != call.id && evidence.overlaps(queue.startNs(), queue.endNs())) {
                evidence.calls.offer(queue);
                spend(queue.bytes);
            }
        }
    }

    private Begun begin(EventCursor event, long startNs) {
        List<Evidence> near = near(event);
        if (near.isEmpty()) {
            return UNRELATED;
        }
        Call call = new Call(event, operations.of(event), startNs);
        call.handOff = HandOff.read(event);
        if (beginsInAny(call, near)) {
            call.operation = share(call.operation, call);
            call.values = event.definition().fields().isEmpty() ? "" : share(text.values(MAX_VALUE_CHARS), call);
            call.texts = share(textsOf(event), call);
            call.remote = RemoteCall.read(event, null);
        }
        return new Begun(call, near);
    }

    private List<Evidence> near(EventCursor event) {
        List<Evidence> near = at(ThreadIdentity.of(event.process(), event.threadId()));
        RequestId request = byRequest.isEmpty() ? null : RequestId.of(event);
        if (request != null && byRequest.containsKey(request)) {
            near = new ArrayList<>(near);
            for (Evidence evidence : byRequest.get(request)) {
                if (evidence.span.threadId() != event.threadId()
                        && ThreadIdentity.of(evidence.span.process()).equals(ThreadIdentity.of(event.process()))) {
                    near.add(evidence);
                }
            }
        }
        return near;
    }

    /** Only such a call can be shown, so only it needs its values. */
    private static boolean beginsInAny(Call call, List<Evidence> near) {
        for (Evidence evidence : near) {
            if (evidence.overlaps(call.startNs(), call.startNs()) || evidence.span.id() == call.id) {
                return true;
            }
        }
        return false;
    }

    /** One whose end may have been lost says nothing about what else its thread did. */
    private void neverEnded(Begun begun) {
        Call call = begun.call();
        for (Evidence evidence : begun.near()) {
            if (call != null
                    && evidence.lost == 0
                    && evidence.open.size() < MAX_OPEN
                    && evidence.overlaps(call.startNs(), call.startNs())) {
                evidence.open.add(call);
            }
        }
    }

    private void reported(JvmEvent read) {
        ThreadIdentity process = ThreadIdentity.of(cursor.process());
        knownWaits.computeIfAbsent(process, first -> new KnownWaits());
        JvmEvent event = null;
        for (Evidence evidence : read.role() == JvmEvent.Role.WORK ? List.<Evidence>of() : at(process)) {
            // A request may have calls on any thread, and one that is written whole is not known yet.
            boolean mayDelay = read.role() != JvmEvent.Role.WAIT
                    || evidence.span.request() != null
                    || read.threadId() == evidence.span.threadId();
            if (mayDelay && evidence.overlaps(read.startNs(), read.endNs())) {
                event = event == null ? read.withFrames(sharedFrames(read.frames())) : event;
                long before = evidence.bytes();
                evidence.reported.offer(event);
                spend(evidence.bytes() - before);
            }
        }
    }

    private void covered(@Nullable WaitCoverage coverage) {
        if (coverage != null) {
            ThreadIdentity process = ThreadIdentity.of(cursor.process());
            knownWaits.computeIfAbsent(process, first -> new KnownWaits()).add(coverage);
            at(process).forEach(evidence -> evidence.cover(coverage));
        }
    }

    private void lost(Loss loss) {
        for (Evidence evidence : at(ThreadIdentity.of(cursor.process()))) {
            if (loss.fromNs() <= evidence.span.endNs() && loss.toNs() >= evidence.span.startNs()) {
                evidence.lost += Math.min(Math.max(1, loss.events()), Long.MAX_VALUE - evidence.lost);
            }
        }
    }

    private void spend(long bytes) {
        bytesUntilCheck -= bytes;
        while (bytesUntilCheck < 0) {
            bytesUntilCheck = maxBytes - all.stream().mapToLong(Evidence::bytes).sum();
            // With room to spare, so that the next check is far off.
            if (bytesUntilCheck < maxBytes / 8) {
                Collections.max(all, Comparator.comparingLong(Evidence::bytes)).shrink();
                bytesUntilCheck = -1;
            }
        }
    }

    /** Past the limit on shared values, a wait keeps only its first own frame. */
    private List<String> sharedFrames(List<String> frames) {
        List<String> known = shareIfRoom(frames);
        return known != null
                ? known
                : Stream.ofNullable(StackFrames.firstOwn(frames)).toList();
    }

    private <T> T share(T value, Call holder) {
        T known = shareIfRoom(value);
        holder.bytes += known == null ? 50 + 2 * value.toString().length() : 0;
        return known == null ? value : known;
    }

    @SuppressWarnings("unchecked") // A value is its own key.
    private <T> @Nullable T shareIfRoom(T value) {
        return (T) shared.computeIfAbsent(value, first -> shared.size() < MAX_SHARED_VALUES ? first : null);
    }

    private List<Call.Text> textsOf(EventCursor event) {
        List<Call.Text> texts = new ArrayList<>(0);
        for (TextField field : textFields.get(event.definition().index(), event.definition())) {
            field.value().read(event);
            texts.add(new Call.Text(
                    field.name(),
                    Operations.shortened(
                            Objects.requireNonNullElse(field.value().text(), ""))));
        }
        return texts;
    }

    private List<TextField> textFieldsOf(EventDefinition definition) {
        return definition.fields().stream()
                .limit(operations.isNamed(definition) ? 0 : definition.fields().size() - definition.resultFields())
                .filter(field -> field.type() == ValueType.Simple.TEXT)
                .limit(MAX_TEXT_FIELDS)
                .map(field -> new TextField(field.name(), new FieldValue(field.name())))
                .toList();
    }

    private List<Evidence> at(ThreadIdentity thread) {
        return byThread.getOrDefault(thread, List.of());
    }
}
