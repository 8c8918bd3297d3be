package dev.ringmark.probe;

import dev.ringmark.Attachment;
import dev.ringmark.Span;
import dev.ringmark.spi.Recorder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps events in memory, for tests. It needs no file and no JVM flag, and takes the events of all threads.
 *
 * <pre>{@code
 * Capture capture = Capture.during("shop:*", () -> shop.buy(7, 2));
 *
 * assertEquals(2L, capture.events("shop:order").get(0).get("qty"));
 * assertEquals(List.of(new Filled(7, 2)), capture.records(Filled.class));
 * }</pre>
 */
public final class Capture implements AutoCloseable {
    /** Beyond this a test would run out of heap, which is harder to diagnose than an exception. */
    private static final int MAX_EVENTS = 1_000_000;

    private final Queue<Event> events = new ConcurrentLinkedQueue<>();
    private final AtomicLong seen = new AtomicLong();
    private final Attachment attachment;

    private Capture(String patterns) {
        attachment = Probes.attach(patterns, this::keep);
    }

    /**
     * Captures until it is closed.
     *
     * @param patterns as for {@link Probes#attach(String, Probe)}
     * @throws IllegalStateException if nothing could ever be captured, so that no test passes for that reason
     * @throws IllegalArgumentException if the patterns are wrong
     */
    public static Capture start(String patterns) {
        if (!Recorder.get().isActive()) {
            throw new IllegalStateException("cannot capture events: dev.ringmark:ringmark is not on the class path, or"
                    + " is switched off by RINGMARK_ENABLED or a wrong setting");
        }
        Capture capture = new Capture(patterns);
        if (!capture.attachment.isAttached()) {
            throw new IllegalArgumentException("\"" + patterns + "\" is not a list of patterns such as shop:*");
        }
        return capture;
    }

    /** Captures while the block runs. */
    public static <E extends Throwable> Capture during(String patterns, Span.Task<E> block) throws E {
        try (Capture capture = start(patterns)) {
            block.run();
            return capture;
        }
    }

    /**
     * The events so far, in order. A span gives two, which {@link #spans} joins.
     *
     * @throws IllegalStateException if there were more than a million
     */
    public List<Event> events() {
        if (seen.get() > MAX_EVENTS) {
            throw new IllegalStateException(
                    seen + " events are more than a capture's limit of " + MAX_EVENTS + "; narrow its patterns");
        }
        return List.copyOf(events);
    }

    /** The events so far that have this name. */
    public List<Event> events(String name) {
        return events().stream().filter(event -> event.name().equals(name)).toList();
    }

    /** The spans so far, open ones too, in the order in which they began. */
    public List<CapturedSpan> spans() {
        List<Event> all = events();
        Map<Long, Event> ends = new HashMap<>();
        for (Event event : all) {
            if (event.phase() == Event.Phase.END) {
                ends.put(event.spanId(), event);
            }
        }
        return all.stream()
                .filter(event -> event.phase() == Event.Phase.BEGIN)
                .map(begin -> new CapturedSpan(begin, ends.get(begin.spanId())))
                .toList();
    }

    /** The spans so far that have this name. */
    public List<CapturedSpan> spans(String name) {
        return spans().stream().filter(span -> span.name().equals(name)).toList();
    }

    /** The records of that class that were emitted or began a span, in order. */
    public <T extends Record> List<T> records(Class<T> type) {
        return events().stream()
                .filter(event -> event.phase() != Event.Phase.END)
                .map(Event::record)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Stops capturing. The events stay. */
    @Override
    public void close() {
        attachment.close();
    }

    private void keep(Event event) {
        if (seen.incrementAndGet() <= MAX_EVENTS) {
            // Copies the arrays, which the service may reuse.
            var unused = event.values();
            events.add(event);
        }
    }
}
