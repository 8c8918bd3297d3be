package dev.ringmark.histogram.internal;

import dev.ringmark.probe.Event;
import dev.ringmark.probe.EventInfo;
import dev.ringmark.probe.Probe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts the values of one field, or the durations of spans. */
public final class HistogramProbe implements Probe {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE);
    private static final long OUT_OF_RANGE = -1;

    private final String label;
    private final @Nullable String field;

    /** Covers every {@code long} from the start, so it never resizes. */
    private final AtomicHistogram values = new AtomicHistogram(Long.MAX_VALUE, SIGNIFICANT_DIGITS);

    private final LongAdder skipped = new LongAdder();
    private final Problem wrongField = new Problem();
    private final Problem wrongValue = new Problem();
    private volatile EventInfo.@Nullable Field firstCounted;

    /** Without a field, it is of spans. */
    public HistogramProbe(String patterns, @Nullable String field) {
        this.field = field;
        label = "histogram " + patterns + (field == null ? "" : "#" + field);
    }

    @Override
    public void onEvent(Event event) {
        boolean end = event.phase() == Event.Phase.END;
        if (field == null && end) {
            values.recordValue(event.duration().toNanos());
        } else if (field != null && !end) {
            countField(event, field);
        }
    }

    public Histogram snapshot() {
        Histogram copy = new Histogram(values);
        copy.add(values);
        return copy;
    }

    public long skipped() {
        return skipped.sum();
    }

    /** Called by readers, since printing could make an emitting thread wait. */
    public void reportProblems() {
        wrongField.report(label);
        wrongValue.report(label);
    }

    /** One line of percentiles. */
    String summary() {
        Histogram snapshot = snapshot();
        StringBuilder line = new StringBuilder(label + ": count " + snapshot.getTotalCount());
        if (snapshot.getTotalCount() > 0) {
            line.append(", p50 ").append(withUnit(snapshot.getValueAtPercentile(50)));
            line.append(", p99 ").append(withUnit(snapshot.getValueAtPercentile(99)));
            line.append(", p99.9 ").append(withUnit(snapshot.getValueAtPercentile(99.9)));
            line.append(", max ").append(withUnit(snapshot.getValueAtPercentile(100)));
        } else if (skipped() == 0) {
            line.append(field == null ? "; no span of that name ended" : "; there was no event of that name");
        }
        return skipped() == 0 ? line.toString() : line + ", skipped " + skipped();
    }

    private String withUnit(long value) {
        EventInfo.Field counted = firstCounted;
        if (counted == null || counted.type() == Duration.class) {
            return Messages.duration(value);
        }
        return counted.unit().isEmpty() ? Long.toString(value) : value + " " + counted.unit();
    }

    private void countField(Event event, String name) {
        List<EventInfo.Field> fields = event.info().fields();
        int index = 0;
        while (index < fields.size() && !fields.get(index).name().equals(name)) {
            index++;
        }
        if (index == fields.size()) {
            skip(
                    wrongField,
                    () -> event.name() + " has no field \"" + name + "\", only "
                            + fields.stream().map(EventInfo.Field::name).toList());
            return;
        }
        EventInfo.Field found = fields.get(index);
        if (!Number.class.isAssignableFrom(found.type()) && found.type() != Duration.class) {
            skip(
                    wrongField,
                    () -> name + " of " + event.name() + " is a " + found.type().getSimpleName()
                            + ", not a number or a Duration");
            return;
        }
        Object value = event.get(index);
        long whole = toWhole(value);
        if (whole < 0) {
            skip(wrongValue, () -> name + " of " + event.name() + " was " + value + ", not from 0 to 2^63 - 1");
            return;
        }
        if (firstCounted == null) {
            firstCounted = found;
        }
        values.recordValue(whole);
    }

    private void skip(Problem problem, Supplier<String> cause) {
        skipped.increment();
        problem.note(cause);
    }

    /** Negative if the histogram cannot hold it. */
    private static long toWhole(@Nullable Object value) {
        if (value instanceof Long integer) {
            return integer;
        } else if (value instanceof Number number) {
            double real = number.doubleValue();
            return real >= 0 && real < 0x1p63 ? Math.round(real) : OUT_OF_RANGE;
        } else if (value instanceof Duration duration && !duration.isNegative() && duration.compareTo(LONGEST) <= 0) {
            return duration.toNanos();
        }
        return OUT_OF_RANGE;
    }

    /** The first case of one kind of skipped event. */
    private static final class Problem {
        private final AtomicBoolean reported = new AtomicBoolean();
        private volatile @Nullable String cause;

        void note(Supplier<String> wording) {
            if (cause == null) {
                cause = wording.get();
            }
        }

        void report(String label) {
            if (cause != null && reported.compareAndSet(false, true)) {
                Messages.print(label + ": " + cause + "; such events are counted as skipped");
            }
        }
    }
}
