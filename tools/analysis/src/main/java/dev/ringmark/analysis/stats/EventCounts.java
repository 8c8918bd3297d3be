package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.ByIndex;
import dev.ringmark.analysis.LossCounts;
import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.stats.TraceStats.EventCount;
import dev.ringmark.analysis.stats.TraceStats.ProcessCount;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts one cursor's events by name and by process, and what is missing. */
final class EventCounts {
    private static final class Tally {
        long events;
        long bytes;
        long lost;
        long skipped;
    }

    /** Definitions that share a name count as one. */
    private final Map<String, Tally> byName = new TreeMap<>();

    private final ByIndex<EventDefinition, Tally> byDefinition =
            new ByIndex<>(definition -> byName.computeIfAbsent(definition.name(), name -> new Tally()));
    private final ByIndex<TracedProcess, Tally> byProcess = new ByIndex<>(process -> new Tally());
    private final MissingEvents missing = new MissingEvents();

    /** Adds the event, loss or skip that the cursor is at. */
    void add(EventCursor cursor) {
        TracedProcess process = cursor.process();
        Loss loss = cursor.loss();
        if (loss == null) {
            addToProcess(process, 1, cursor.eventBytes());
            addToName(cursor.definition(), 1, cursor.eventBytes());
            return;
        }
        Tally tally = byProcess.get(process.index(), process);
        missing.add(loss);
        if (loss.skipped()) {
            tally.skipped = LossCounts.sum(tally.skipped, loss.events());
        } else {
            tally.lost = LossCounts.sum(tally.lost, loss.events());
        }
    }

    void addToProcess(TracedProcess process, long events, long bytes) {
        Tally tally = byProcess.get(process.index(), process);
        tally.events += events;
        tally.bytes += bytes;
    }

    void addToName(EventDefinition definition, int events, long bytes) {
        Tally tally = byDefinition.get(definition.index(), definition);
        tally.events += events;
        tally.bytes += bytes;
    }

    MissingEvents missing() {
        return missing;
    }

    /** Sorted by name. */
    List<EventCount> byEvent() {
        List<EventCount> counts = new ArrayList<>();
        byName.forEach((name, tally) -> counts.add(new EventCount(name, tally.events, tally.bytes)));
        return counts;
    }

    List<ProcessCount> byProcess(List<TracedProcess> processes) {
        List<ProcessCount> counts = new ArrayList<>();
        for (TracedProcess process : processes) {
            Tally tally = byProcess.get(process.index(), process);
            counts.add(new ProcessCount(process, tally.events, tally.bytes, tally.lost, tally.skipped));
        }
        return counts;
    }
}
