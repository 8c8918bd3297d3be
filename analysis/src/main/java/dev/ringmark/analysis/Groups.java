package dev.ringmark.analysis;

import dev.ringmark.analysis.LiveFrame.Count;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.SpanPart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts and measures events by name and by a field's value. When there are too many groups the smaller half is dropped,
 * so that one which becomes frequent late still gets its place.
 */
final class Groups {
    static final int MAX_GROUPS = 10_000;

    /** A histogram takes half a kibibyte for each power of two that it covers. */
    static final int MAX_HISTOGRAMS = 500;

    /** The shape is null without a histogram, and in nanoseconds if it is one of {@code durations}. */
    record Row(
            String event,
            @Nullable Object value,
            Count count,
            ValueHistogram.@Nullable Shape shape,
            boolean durations) {}

    private record Key(String event, @Nullable Object value) {}

    private static final class Group {
        final Key key;
        long total;
        long shown;
        boolean durations;

        @Nullable
        ValueHistogram histogram;

        Group(Key key) {
            this.key = key;
        }
    }

    private final Breakdown breakdown;
    private final @Nullable FieldPicker by;
    private final @Nullable FieldPicker measured;
    private final Map<Key, Group> groups = new LinkedHashMap<>();

    /** By span id, the oldest first. Only a beginning has the fields, and only the end has the duration. */
    private final Map<Long, Key> begun = new LinkedHashMap<>();

    private long cut;
    private boolean found;

    Groups(Breakdown breakdown) {
        this.breakdown = breakdown;
        by = breakdown.by() == null ? null : new FieldPicker(breakdown.by());
        measured = breakdown.measured() == null ? null : new FieldPicker(breakdown.measured());
    }

    /** Adds the event that the cursor is at, if it has what is asked for. A span counts once. */
    void add(EventCursor event) {
        SpanPart part = event.definition().spanPart();
        if (breakdown.measuresSpans()) {
            if (part != null) {
                addSpan(event, part);
            }
            return;
        }
        Key key = part == SpanPart.END ? null : keyOf(event);
        if (key != null && measured == null) {
            count(key);
        } else if (key != null && measured != null && measured.pick(event)) {
            if (measured.value() instanceof Duration time) {
                measure(key, time.toSeconds() * 1e9 + time.toNanosPart(), true);
            } else if (measured.value() instanceof Number number && Double.isFinite(number.doubleValue())) {
                measure(key, number.doubleValue(), false);
            }
        }
    }

    /** The largest first. Their recent counts start anew. */
    List<Row> takeRows() {
        List<Row> rows = new ArrayList<>();
        for (Group group : largestFirst()) {
            rows.add(new Row(
                    group.key.event(),
                    group.key.value(),
                    new Count(group.total, group.total - group.shown),
                    group.histogram == null ? null : group.histogram.shape(),
                    group.durations));
            group.shown = group.total;
        }
        return rows;
    }

    /** The events that are in no row because their groups were dropped. */
    long cut() {
        return cut;
    }

    /** Whether any event ever had what is asked for. */
    boolean found() {
        return found;
    }

    void clear() {
        groups.clear();
        cut = 0;
    }

    private void addSpan(EventCursor event, SpanPart part) {
        Key key = part == SpanPart.END && by != null ? begun.remove(event.spanId()) : keyOf(event);
        if (key != null && part != SpanPart.BEGIN) {
            measure(key, (double) event.spanDurationNs(), true);
        } else if (key != null && by != null) {
            begun.put(event.spanId(), key);
            if (begun.size() > SpanStats.MAX_IN_FLIGHT) {
                begun.remove(begun.keySet().iterator().next());
                cut++;
            }
        }
    }

    private @Nullable Key keyOf(EventCursor event) {
        if (by == null) {
            return new Key(event.definition().name(), null);
        }
        return by.pick(event) ? new Key(event.definition().name(), by.value()) : null;
    }

    private void measure(Key key, double value, boolean duration) {
        Group group = count(key);
        if (group.histogram == null) {
            group.histogram = new ValueHistogram();
            group.durations = duration;
        }
        group.histogram.add(value);
    }

    private Group count(Key key) {
        Group group = groups.get(key);
        if (group == null) {
            if (groups.size() == (breakdown.histogram() ? MAX_HISTOGRAMS : MAX_GROUPS)) {
                dropSmallerHalf();
            }
            group = new Group(key);
            groups.put(key, group);
            found = true;
        }
        group.total++;
        return group;
    }

    private void dropSmallerHalf() {
        List<Group> all = largestFirst();
        for (Group group : all.subList(all.size() / 2, all.size())) {
            groups.remove(group.key);
            cut += group.total;
        }
    }

    private List<Group> largestFirst() {
        List<Group> all = new ArrayList<>(groups.values());
        all.sort((a, b) -> Long.compare(b.total, a.total));
        return all;
    }
}
