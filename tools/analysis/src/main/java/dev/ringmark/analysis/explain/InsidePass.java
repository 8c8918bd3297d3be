package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.print.EventText;
import dev.ringmark.analysis.spans.CallPaths;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The second pass: gives each chosen span the calls that began on its thread meanwhile, and its waits and pauses. */
final class InsidePass implements SpanPairs.Listener<List<InsidePass.Begun>> {
    private static final int MAX_VALUE_CHARS = 400;

    /** @param frame null past the deepest that is followed */
    record Begun(
            Inside inside,
            CallPaths.@Nullable Frame frame,
            int name,
            long startNs,
            @Nullable String values) {}

    private final Map<Place, List<Inside>> byPlace = new HashMap<>();
    private final Map<Long, List<Inside>> bySpanId = new HashMap<>();
    private final Set<Place> withJvmEvents = new HashSet<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final List<Inside> all;
    private final EventCursor cursor;
    private final EventText text;
    private final long lastNs;

    InsidePass(List<Inside> all, EventCursor cursor) {
        this.all = all;
        this.cursor = cursor;
        text = new EventText(cursor);
        for (Inside inside : all) {
            bySpanId.computeIfAbsent(inside.span.id(), first -> new ArrayList<>())
                    .add(inside);
            byPlace.computeIfAbsent(inside.span.place(), first -> new ArrayList<>())
                    .add(inside);
            byPlace.computeIfAbsent(Place.of(inside.span.process()), first -> new ArrayList<>())
                    .add(inside);
        }
        lastNs = all.stream().mapToLong(inside -> inside.span.endNs()).max().orElse(0);
    }

    void run() {
        long firstNs =
                all.stream().mapToLong(inside -> inside.span.startNs()).min().orElse(0);
        boolean hasJvmEvents =
                cursor.definitions().stream().anyMatch(kind -> JvmEvent.Role.of(kind) != JvmEvent.Role.NONE);
        // The JVM's events come late.
        cursor.select(new Selection().between(firstNs, hasJvmEvents ? Long.MAX_VALUE : lastNs));
        SpanPairs<List<Begun>> pairs = new SpanPairs<>(this);
        JvmEvent.Reader jvm = new JvmEvent.Reader();
        while (cursor.next()) {
            Loss loss = cursor.loss();
            JvmEvent reported = loss == null ? jvm.read(cursor) : null;
            if (loss != null) {
                lost(loss);
            } else if (reported != null) {
                reported(reported);
            } else if (cursor.timeNs() <= lastNs) {
                pairs.add(cursor);
            }
        }
        List<List<Begun>> open = pairs.inFlight();
        for (int i = open.size() - 1; i >= 0; i--) {
            forgot(open.get(i));
        }
        all.forEach(Inside::finish);
    }

    String nameOf(int number) {
        return names.get(number);
    }

    boolean sawJvmEventsOf(TracedProcess process) {
        return withJvmEvents.contains(Place.of(process));
    }

    @Override
    public List<Begun> began(EventCursor event) {
        List<Begun> begun = List.of();
        for (Inside inside : at(Place.of(event.process(), event.threadId()))) {
            if (event.spanId() == inside.span.id()) {
                describe(inside);
            } else if (inside.holdsStart(event.timeNs())) {
                begun = begun.isEmpty() ? new ArrayList<>(1) : begun;
                int name = numberOfName();
                begun.add(new Begun(
                        inside,
                        inside.paths.began(inside, name, event.timeNs()),
                        name,
                        event.timeNs(),
                        valuesFor(inside)));
            }
        }
        return begun;
    }

    @Override
    public void finished(EventCursor end, @Nullable List<Begun> begun) {
        long startNs = end.timeNs() - end.spanDurationNs();
        boolean isWhole = end.definition().spanPart() == SpanPart.WHOLE;
        // A span may end on another thread.
        for (Inside inside : bySpanId.getOrDefault(end.spanId(), List.of())) {
            inside.failure = text.failure(MAX_VALUE_CHARS);
            inside.result = isWhole ? null : valuesFor(inside);
        }
        if (begun != null) {
            begun.forEach(one -> end(one, Inside.join(one.values(), valuesFor(one.inside())), end.timeNs()));
            return;
        }
        for (Inside inside : at(Place.of(end.process(), end.threadId()))) {
            if (end.spanId() == inside.span.id() && isWhole) {
                describe(inside);
            } else if (end.spanId() != inside.span.id() && inside.holdsStart(startNs)) {
                end(new Begun(inside, null, numberOfName(), startNs, null), valuesFor(inside), end.timeNs());
            }
        }
    }

    /** A call whose end was lost must not pass for the slow one. */
    @Override
    public void forgot(List<Begun> begun) {
        for (Begun one : begun) {
            if (one.frame() != null) {
                one.inside().paths.abandon(one.frame());
            }
        }
    }

    private static void end(Begun call, @Nullable String values, long endNs) {
        Inside inside = call.inside();
        long durationNs = Math.min(endNs, inside.span.endNs()) - call.startNs();
        if (call.frame() == null) {
            inside.paths.whole(inside, call.name(), call.startNs(), durationNs, values);
        } else {
            inside.paths.ended(call.frame(), durationNs, values);
        }
    }

    private void describe(Inside inside) {
        inside.values = text.values(MAX_VALUE_CHARS);
        inside.traceId = Labels.traceId(cursor.traceIdHigh(), cursor.traceIdLow());
    }

    private void reported(JvmEvent event) {
        Place process = Place.of(cursor.process());
        withJvmEvents.add(process);
        if (event.role() != JvmEvent.Role.WORK) {
            boolean ofOne = event.role() == JvmEvent.Role.WAIT;
            at(ofOne ? Place.of(cursor.process(), event.threadId()) : process)
                    .forEach(inside -> inside.delays.add(event));
        }
    }

    private void lost(Loss loss) {
        for (Inside inside : at(Place.of(cursor.process()))) {
            if (loss.fromNs() <= inside.span.endNs() && loss.toNs() >= inside.span.startNs()) {
                inside.lost += Math.min(Math.max(1, loss.events()), Long.MAX_VALUE - inside.lost);
            }
        }
    }

    private @Nullable String valuesFor(Inside inside) {
        return inside.wantsValues && !cursor.definition().fields().isEmpty() ? text.values(MAX_VALUE_CHARS) : null;
    }

    private List<Inside> at(Place place) {
        return byPlace.getOrDefault(place, List.of());
    }

    private int numberOfName() {
        return numbers.computeIfAbsent(cursor.definition().name(), name -> {
            names.add(name);
            return names.size() - 1;
        });
    }
}
