package dev.ringmark.analysis;

import dev.ringmark.analysis.LiveFrame.Count;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Nanos;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Counts and measures events by name and by a field's value. When there are too many groups the smaller half is dropped,
 * so that one which becomes frequent late still gets its place.
 */
public final class Groups {
    static final int MAX_GROUPS = 10_000;

    /** A histogram takes half a kibibyte for each power of two that it covers. */
    static final int MAX_HISTOGRAMS = 500;

    /** A fine one takes sixteen times as much. */
    private static final int FINE_HISTOGRAMS = 64;

    private static final MathContext THREE_DIGITS = new MathContext(3);

    /** The histogram is null unless one was asked for, and in nanoseconds if it is one of {@code durations}. */
    record Row(
            String event,
            @Nullable Object value,
            String label,
            Count count,
            @Nullable ValueHistogram histogram,
            ValueHistogram.@Nullable Shape shape,
            boolean durations) {
        /** One of its histogram's values, for people. */
        String spell(double number) {
            String sign = number < 0 ? "-" : "";
            double size = Math.abs(number);
            if (durations) {
                return sign + Nanos.rounded((long) size);
            }
            if (size < Long.MAX_VALUE && (size >= 1000 || size == Math.rint(size))) {
                return sign + Labels.count(Math.round(size));
            }
            BigDecimal rounded = BigDecimal.valueOf(size).round(THREE_DIGITS);
            return sign
                    + (size >= 100 && size < 1000
                            ? Labels.count(rounded.longValue())
                            : Double.toString(rounded.doubleValue()));
        }
    }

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

    final Breakdown breakdown;

    private final boolean fine;
    private final @Nullable FieldPicker by;
    private final @Nullable FieldPicker measured;
    private final Map<Key, Group> groups = new LinkedHashMap<>();

    /** By span id, the oldest first. Only a beginning has the fields, and only the end has the duration. */
    private final Map<Long, Key> begun = new LinkedHashMap<>();

    private int histograms;
    private long cut;
    private boolean found;

    /** With {@code fine}, the first histograms are fine. */
    Groups(Breakdown breakdown, boolean fine) {
        this.fine = fine;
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
                    labelOf(group.key),
                    new Count(group.total, group.total - group.shown),
                    group.histogram,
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

    /** What no event has had of that which is asked for, as in {@code a field 'qty'}; null if one had it all. */
    public @Nullable String lacking() {
        if (found || !breakdown.isAskedFor()) {
            return null;
        }
        StringJoiner needs = new StringJoiner(" and ");
        if (breakdown.by() != null) {
            needs.add("a field '" + breakdown.by() + "'");
        }
        if (breakdown.histogram()) {
            needs.add(breakdown.measuresSpans() ? "a span's duration" : "a number in '" + breakdown.measured() + "'");
        }
        return needs.toString();
    }

    void clear() {
        groups.clear();
        cut = 0;
    }

    private String labelOf(Key key) {
        Object value = key.value() instanceof String string ? '"' + string + '"' : key.value();
        return by == null ? key.event() : key.event() + " " + breakdown.by() + "=" + value;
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
            group.histogram = new ValueHistogram(
                    fine && histograms++ < FINE_HISTOGRAMS ? ValueHistogram.FINE : ValueHistogram.COARSE);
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
