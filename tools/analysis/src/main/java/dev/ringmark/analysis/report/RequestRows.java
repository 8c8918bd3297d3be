package dev.ringmark.analysis.report;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.events.JvmEvent;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SlowestSpans;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.TimedSpan;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.SpanPart;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All rows of the listed spans' requests: on any thread, in the services that they called, and the JVM's waits and
 * pauses meanwhile. A span without a request id has what its thread did. If they do not fit, the largest loses its
 * shortest rows.
 */
final class RequestRows {
    private record Kept(Row row) implements TimedSpan {
        @Override
        public long startNs() {
            return row.startNs();
        }

        @Override
        public long durationNs() {
            return row.durationNs() == Row.OPEN ? Long.MAX_VALUE : Math.max(0, row.durationNs());
        }
    }

    private static final class Request {
        final SlowestSpans<Kept> rows = new SlowestSpans<>(Integer.MAX_VALUE, Long.MAX_VALUE, kept -> kept.row.bytes());
        final Map<TracedThread.Key, Stretch> latest = new HashMap<>();
    }

    /** A time in which a thread worked for a request. */
    private static final class Stretch {
        final Request request;
        final long fromNs;
        long toNs;

        Stretch(Request request, long fromNs, long toNs) {
            this.request = request;
            this.fromNs = fromNs;
            this.toNs = toNs;
        }
    }

    private record Begun(Row row, Operation operation, Set<Request> requests, List<Stretch> opened) {}

    private static final int MAX_OPEN = 20_000;
    private static final int MAX_STRETCHES = 50_000;

    private final TraceDigest digest;
    private final Map<ListedSpan, Request> listed = new LinkedHashMap<>();
    private final List<Request> requests = new ArrayList<>();
    private final Map<RequestId, Set<Request>> byId = new HashMap<>();
    private final Map<TracedThread.Key, List<Stretch>> byThread = new HashMap<>();

    /** Only those of spans without a request id, which hold the events of any request. */
    private final Map<TracedThread.Key, List<Stretch>> withoutId = new HashMap<>();

    private final Map<Long, Begun> open = new HashMap<>();
    private final Set<Request> overflowed = new HashSet<>();
    private long maxBytes;
    private long bytes;
    private int stretches;

    RequestRows(TraceDigest digest, List<ListedSpan> spans, CallLinks links) {
        this.digest = digest;
        maxBytes = 2 * digest.limits.slowestBytes();
        Map<RequestId, Request> wanted = new HashMap<>();
        for (ListedSpan span : spans) {
            RequestId id = span.request();
            Request request = id == null ? newRequest() : wanted.computeIfAbsent(id, first -> newRequest());
            listed.put(span, request);
            if (id == null) {
                withoutId
                        .computeIfAbsent(span.thread(), first -> new ArrayList<>())
                        .add(addStretch(request, span.thread(), span.startNs(), span.endNs()));
            }
        }
        links.origins.forEach(
                (id, origins) -> byId.put(id, origins.stream().map(wanted::get).collect(Collectors.toSet())));
    }

    void read(EventCursor source) {
        if (listed.isEmpty()) {
            return;
        }
        JvmEvent.Reader jvm = new JvmEvent.Reader();
        ByIndex<EventDefinition, Boolean> unlisted = new ByIndex<>(NameCounts::isUnlisted);
        try (EventCursor cursor = source.reread(Objects.requireNonNullElseGet(source.selection(), Selection::new))) {
            while (cursor.next()) {
                if (cursor.loss() == null && !unlisted.get(cursor.definition().index(), cursor.definition())) {
                    JvmEvent reported = jvm.read(cursor);
                    if (reported == null) {
                        add(cursor);
                    } else {
                        addReported(cursor, reported);
                    }
                }
            }
        }
        open.values().forEach(span -> keep(span.row, span.requests));
    }

    List<Row> rows() {
        return requests.stream()
                .flatMap(request -> request.rows.slowestFirst().stream())
                .map(Kept::row)
                .toList();
    }

    Set<ListedSpan> spans() {
        return listed.keySet();
    }

    boolean isWhole(ListedSpan span) {
        Request request = listed.get(span);
        return request != null && request.rows.boundNs() < 0 && !overflowed.contains(request);
    }

    /** When which thread worked for any of them. */
    ThreadTimes times() {
        ThreadTimes times = new ThreadTimes();
        byThread.forEach((thread, all) -> all.stream()
                .sorted(Comparator.comparingLong(stretch -> stretch.fromNs))
                .forEach(stretch -> times.append(thread, stretch.fromNs, stretch.toNs)));
        return times;
    }

    void halve() {
        maxBytes = bytes / 2;
        fit();
    }

    private void add(EventCursor event) {
        SpanPart part = event.definition().spanPart();
        Begun begun = part == SpanPart.END && !open.isEmpty() ? open.remove(event.spanId()) : null;
        long startNs = part == null || part == SpanPart.BEGIN ? event.timeNs() : SpanNode.startOf(event);
        Set<Request> owners = begun != null ? begun.requests : ownersOf(event, startNs);
        if (owners.isEmpty()) {
            return;
        }
        TracedThread thread = TracedThread.of(event.process(), event.threadId(), event.threadName());
        if (part == null) {
            keep(digest.rows.instant(event, thread), owners);
        } else if (part != SpanPart.BEGIN) {
            Operation operation = digest.operations.ended(event, begun == null ? null : begun.operation);
            for (Stretch stretch : begun == null ? stretch(owners, thread.key(), startNs) : begun.opened) {
                stretch.toNs = event.timeNs();
            }
            keep(digest.rows.ended(begun == null ? null : begun.row, event, operation.label(), thread), owners);
        } else if (open.size() < MAX_OPEN) {
            Operation operation = digest.operations.of(event);
            Row row = digest.rows.beginning(event, operation.label(), thread, 0);
            open.put(event.spanId(), new Begun(row, operation, owners, stretch(owners, thread.key(), startNs)));
        } else {
            overflowed.addAll(owners);
        }
    }

    private Set<Request> ownersOf(EventCursor event, long timeNs) {
        RequestId id = RequestId.of(event);
        Set<Request> owners = id == null ? Set.of() : byId.getOrDefault(id, Set.of());
        Map<TracedThread.Key, List<Stretch>> candidates = id == null ? byThread : withoutId;
        return candidates.isEmpty()
                ? owners
                : during(
                        candidates.get(TracedThread.Key.of(event.process(), event.threadId())), timeNs, timeNs, owners);
    }

    private static Set<Request> during(@Nullable List<Stretch> stretches, long fromNs, long toNs, Set<Request> known) {
        Set<Request> owners = known;
        for (int i = 0; stretches != null && i < stretches.size(); i++) {
            Stretch stretch = stretches.get(i);
            if (stretch.fromNs <= toNs && fromNs <= stretch.toNs && !owners.contains(stretch.request)) {
                owners = new HashSet<>(owners);
                owners.add(stretch.request);
            }
        }
        return owners;
    }

    private void addReported(EventCursor event, JvmEvent reported) {
        boolean isWait = reported.role() == JvmEvent.Role.WAIT;
        TracedThread thread = isWait
                ? TracedThread.of(event.process(), reported.threadId(), reported.threadName())
                : TracedThread.of(event.process(), TracedThread.JVM, null);
        Set<Request> owners = during(byThread.get(thread.key()), reported.startNs(), reported.endNs(), Set.of());
        if (reported.role() == JvmEvent.Role.PAUSE) {
            for (Map.Entry<TracedThread.Key, List<Stretch>> ofThread : byThread.entrySet()) {
                if (ofThread.getKey().process().equals(event.process())) {
                    owners = during(ofThread.getValue(), reported.startNs(), reported.endNs(), owners);
                }
            }
        }
        if (!owners.isEmpty()) {
            keep(digest.rows.reported(event, reported, thread), owners);
        }
    }

    /** Opens one for each request that the thread is not working for already. */
    private List<Stretch> stretch(Set<Request> owners, TracedThread.Key thread, long fromNs) {
        List<Stretch> opened = new ArrayList<>(1);
        for (Request request : owners) {
            Stretch latest = request.latest.get(thread);
            if (latest == null || fromNs < latest.fromNs || latest.toNs < fromNs) {
                if (stretches < MAX_STRETCHES) {
                    opened.add(addStretch(request, thread, fromNs, Long.MAX_VALUE));
                } else {
                    overflowed.add(request);
                }
            }
        }
        return opened;
    }

    private Stretch addStretch(Request request, TracedThread.Key thread, long fromNs, long toNs) {
        Stretch stretch = new Stretch(request, fromNs, toNs);
        stretches++;
        request.latest.put(thread, stretch);
        byThread.computeIfAbsent(thread, first -> new ArrayList<>()).add(stretch);
        return stretch;
    }

    private Request newRequest() {
        requests.add(new Request());
        return requests.get(requests.size() - 1);
    }

    private void keep(Row row, Set<Request> owners) {
        for (Request request : owners) {
            bytes -= request.rows.bytes();
            request.rows.offer(new Kept(row));
            bytes += request.rows.bytes();
        }
        fit();
    }

    private void fit() {
        while (bytes > maxBytes) {
            Request largest = Collections.max(requests, Comparator.comparingLong(request -> request.rows.bytes()));
            bytes -= largest.rows.bytes();
            largest.rows.halveBytes();
            bytes += largest.rows.bytes();
        }
    }
}
