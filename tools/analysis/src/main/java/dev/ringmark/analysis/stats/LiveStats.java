package dev.ringmark.analysis.stats;

import dev.ringmark.analysis.MissingEvents;
import dev.ringmark.analysis.stats.LiveFrame.Count;
import dev.ringmark.analysis.stats.LiveFrame.EventRow;
import dev.ringmark.analysis.stats.LiveFrame.ProcessRow;
import dev.ringmark.analysis.stats.TraceStats.EventCount;
import dev.ringmark.analysis.stats.TraceStats.ProcessCount;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rates, losses, spans and groups of a cursor over live traces, interval by interval. */
public final class LiveStats {
    private final EventCursor cursor;
    private final Breakdown breakdown;
    private final boolean reset;
    private final EventCounts counts = new EventCounts();
    private final SpanAggregator spans = new SpanAggregator();
    private final Groups groups;
    private final Map<String, Count> shownByName = new HashMap<>();
    private final Map<Integer, ProcessRow> shownByProcess = new HashMap<>();
    private long events;
    private LiveFrame frame;

    /**
     * With {@code reset}, spans and groups start anew in each interval. The first interval starts at {@code startNs}.
     */
    public LiveStats(EventCursor cursor, Breakdown breakdown, boolean reset, long startNs) {
        this.cursor = cursor;
        this.breakdown = breakdown;
        this.reset = reset;
        groups = new Groups(breakdown, false);
        frame = new LiveFrame(
                startNs,
                0,
                Count.NONE,
                Count.NONE,
                Count.NONE,
                counts.missing(),
                0,
                List.of(),
                List.of(),
                spans.stats(),
                breakdown,
                List.of(),
                0);
    }

    /** Takes in at most that many of the cursor's events, and returns how many. */
    public long readUpTo(long maxEvents) {
        long before = events;
        boolean grouping = breakdown.isAskedFor();
        while (events - before < maxEvents && cursor.next()) {
            counts.add(cursor);
            if (cursor.loss() == null) {
                events++;
                spans.add(cursor);
                if (grouping) {
                    groups.add(cursor);
                }
            }
        }
        return events - before;
    }

    /** Ends an interval, which {@link #text} and {@link #writeJson} then show. */
    public void endInterval(long timeNs, long missedPackets) {
        spans.noteThresholds(cursor);
        MissingEvents missing = counts.missing();
        frame = new LiveFrame(
                timeNs,
                timeNs - frame.timeNs(),
                frame.events().grownTo(events),
                frame.lost().grownTo(missing.lost().total()),
                frame.skipped().grownTo(missing.skipped().total()),
                missing,
                missedPackets,
                eventRows(),
                processRows(),
                spans.stats(),
                breakdown,
                groups.takeRows(),
                groups.cut());
        if (reset) {
            spans.forgetEnded();
            groups.clear();
        }
    }

    /** Lines that are safe on a terminal, with at most that many rows in each table. */
    public String text(int maxRows) {
        return new LiveText(frame, maxRows).render();
    }

    /** One object on one line. */
    public void writeJson(OutputStream out) throws IOException {
        LiveJson.write(frame, out);
    }

    /**
     * A warning of a likely mistake, if there have been events but none for a group. Not yet escaped for a terminal.
     */
    public @Nullable String warning() {
        String lacking = groups.lacking();
        return events == 0 || lacking == null
                ? null
                : "no event so far has " + lacking + "; 'ringmark list PID' shows the fields";
    }

    private List<EventRow> eventRows() {
        List<EventRow> rows = new ArrayList<>();
        for (EventCount count : counts.byEvent()) {
            Count grown = shownByName.getOrDefault(count.name(), Count.NONE).grownTo(count.events());
            shownByName.put(count.name(), grown);
            rows.add(new EventRow(count.name(), grown));
        }
        rows.sort(Comparator.comparing(EventRow::events));
        return rows;
    }

    /** Leaves out the processes with no activity since the start, such as those that had already ended. */
    private List<ProcessRow> processRows() {
        List<ProcessRow> rows = new ArrayList<>();
        for (ProcessCount count : counts.byProcess(cursor.processes())) {
            TracedProcess process = count.process();
            if ((count.events() | count.lost() | count.skipped()) != 0) {
                ProcessRow shown = shownByProcess.getOrDefault(
                        process.index(), new ProcessRow(process, Count.NONE, Count.NONE, Count.NONE));
                ProcessRow row = new ProcessRow(
                        process,
                        shown.events().grownTo(count.events()),
                        shown.lost().grownTo(count.lost()),
                        shown.skipped().grownTo(count.skipped()));
                shownByProcess.put(process.index(), row);
                rows.add(row);
            }
        }
        rows.sort(Comparator.comparing(ProcessRow::events));
        return rows;
    }
}
