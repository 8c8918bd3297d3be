package dev.ringmark.analysis.samples;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.events.Sample;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.FieldValue;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.Selection;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the samples that were taken in a cursor's selected time, on its selected threads. */
public final class SampleFeed implements AutoCloseable {
    private static final String MISSED = "jvm:samples_missed";

    private final Selection selection;
    private final EventCursor cursor;
    private final StackLookup stacks;
    private final FieldValue missedCount = new FieldValue("samples");
    private final MissingEvents missing = new MissingEvents();
    private long missed;
    private long writtenNs = Long.MIN_VALUE;

    public SampleFeed(EventCursor source, Set<Sample.Kind> kinds) {
        selection = Objects.requireNonNullElseGet(source.selection(), Selection::new);
        Set<String> names = kinds.stream().map(kind -> kind.event).collect(Collectors.toSet());
        // A sample is written after it was taken, so the end of the selected time is no bound for its event.
        cursor = source.reread(new Selection()
                .between(selection.fromNs(), Long.MAX_VALUE)
                .ofProcesses(source::selects)
                .named(name -> names.contains(name) || (name.equals(MISSED) && kinds.contains(Sample.Kind.CPU))));
        stacks = new StackLookup(source);
    }

    /** In the order of their writing. Null at the end. */
    public @Nullable ResolvedSample next() {
        while (cursor.next()) {
            writtenNs = cursor.timeNs();
            Loss loss = cursor.loss();
            Sample sample = loss == null ? Sample.read(cursor) : null;
            if (sample != null && isSelected(sample)) {
                return new ResolvedSample(sample, stacks.of(sample, writtenNs));
            } else if (loss != null && loss.fromNs() <= selection.toNs()) {
                missing.add(loss);
            } else if (loss == null
                    && writtenNs <= selection.toNs()
                    && missedCount.read(cursor) == FieldValue.Kind.SIGNED) {
                missed += Math.max(0, missedCount.integer());
            }
        }
        return null;
    }

    /** When the latest was written. */
    long writtenNs() {
        return writtenNs;
    }

    /** How many the JVM's sampler reported that it could not keep. */
    public long missed() {
        return missed;
    }

    MissingEvents missing() {
        return missing;
    }

    @Override
    public void close() {
        stacks.close();
        cursor.close();
    }

    private boolean isSelected(Sample sample) {
        return sample.timeNs() >= selection.fromNs()
                && sample.timeNs() <= selection.toNs()
                && selection.selectsThread(sample.process(), sample.threadId(), sample.threadName());
    }
}
