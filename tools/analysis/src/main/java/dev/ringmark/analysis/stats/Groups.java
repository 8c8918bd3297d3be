package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.stats.LiveFrame.Count;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import dev.ringmark.format.Durations;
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

    /** A fine histogram takes sixteen times as much memory as a coarse one. */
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
        /** Formats one of its histogram's values for the user. */
        String spell(double number) {
            String sign = number < 0 ? "-" : "";
            double size = Math.abs(number);
            if (durations) {
                return sign + Durations.rounded((long) size);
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

    /** The group key and measured value, as far as a span's beginning has them. Its end may supply the rest. */
    private record Begun(@Nullable Key key, @Nullable Object amount) {}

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

    /** By span id, the oldest first. */
    private final Map<Long, Begun> begun = new LinkedHashMap<>();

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
        if (part == SpanPart.END) {
            addEnd(event);
        } else if (part != null || !breakdown.measuresSpans()) {
            Key key = keyOf(event);
            Object amount = amountOf(event);
            if (!tryAdd(key, amount) && part == SpanPart.BEGIN && (amount != null || (key != null && by != null))) {
                hold(event.spanId(), new Begun(key, amount));
            }
        }
    }

    /** Returns the rows, the largest first, and resets their recent counts. */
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

    /** Describes what was asked for, as in {@code a field 'qty'}, if no event had all of it; otherwise null. */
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

    /** Completes what the beginning lacked, with the span's duration or its result. */
    private void addEnd(EventCursor end) {
        if (by == null && !breakdown.histogram()) {
            return;
        }
        Begun beginning = begun.isEmpty() ? null : begun.remove(end.spanId());
        Key key = beginning == null ? null : beginning.key();
        Object amount = beginning == null ? null : beginning.amount();
        // A span's thread is that of its beginning.
        if (key == null && (by == null || !by.isContext())) {
            key = keyOf(end);
        }
        tryAdd(key, amount == null ? amountOf(end) : amount);
    }

    private void hold(long spanId, Begun beginning) {
        begun.put(spanId, beginning);
        if (begun.size() > SpanStats.MAX_IN_FLIGHT) {
            begun.remove(begun.keySet().iterator().next());
            cut++;
        }
    }

    /** Returns false if something that is asked for is missing. */
    private boolean tryAdd(@Nullable Key key, @Nullable Object amount) {
        if (key == null) {
            return false;
        } else if (!breakdown.histogram()) {
            count(key);
        } else if (amount instanceof Duration time) {
            measure(key, time.toSeconds() * 1e9 + time.toNanosPart(), true);
        } else if (amount instanceof Number number) {
            measure(key, number.doubleValue(), breakdown.measuresSpans());
        } else {
            return false;
        }
        return true;
    }

    /** The {@link Duration} or finite {@link Number} to measure, or null if the event has none. */
    private @Nullable Object amountOf(EventCursor event) {
        if (breakdown.measuresSpans()) {
            return event.definition().spanPart() == SpanPart.BEGIN ? null : event.spanDurationNs();
        }
        Object value = measured != null && measured.pick(event) ? measured.value() : null;
        return value instanceof Duration || (value instanceof Number number && Double.isFinite(number.doubleValue()))
                ? value
                : null;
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
