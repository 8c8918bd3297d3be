package dev.ringmark.analysis.samples;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.SpanPart;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Steps through all spans of a cursor's traces, and tells which of them it selects. The others still tie a request's
 * threads together, and a span that began before the selected time keeps its operation.
 */
public final class ChosenSpans implements AutoCloseable {
    private final EventCursor all;
    private final @Nullable EventCursor selected;
    private final Set<Long> endedNow = new HashSet<>();
    private long nowNs = Long.MIN_VALUE;
    private boolean hasSelected;

    public ChosenSpans(EventCursor source) {
        Set<String> names = source.definitions().stream()
                .filter(definition -> definition.spanPart() != null)
                .map(EventDefinition::name)
                .collect(Collectors.toSet());
        all = source.reread(new Selection().named(names::contains));
        Selection selection = source.selection();
        selected = selection == null ? null : source.reread(selection);
        hasSelected = selected != null && selected.next();
    }

    /** Gives the next event of a span, or null at the end. */
    public @Nullable EventCursor next() {
        while (all.next()) {
            if (all.loss() == null && all.definition().spanPart() != null) {
                return all;
            }
        }
        return null;
    }

    /** Whether the span is selected whose end {@link #next} gave last. */
    public boolean isChosen() {
        if (selected == null) {
            return true;
        }
        if (all.timeNs() != nowNs) {
            nowNs = all.timeNs();
            endedNow.clear();
        }
        for (; hasSelected && selected.timeNs() <= nowNs; hasSelected = selected.next()) {
            SpanPart part = selected.loss() == null ? selected.definition().spanPart() : null;
            if (part != null && part != SpanPart.BEGIN && selected.timeNs() == nowNs) {
                endedNow.add(selected.spanId());
            }
        }
        return endedNow.contains(all.spanId());
    }

    @Override
    public void close() {
        all.close();
        if (selected != null) {
            selected.close();
        }
    }
}
