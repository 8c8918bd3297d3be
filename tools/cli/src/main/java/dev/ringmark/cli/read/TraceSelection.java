package dev.ringmark.cli.read;

import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.spans.CalledRequests;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TimeRange;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.filter.NearestNames;
import dev.ringmark.options.EventSelection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the options into a cursor's selection, and explains one that selects nothing. */
final class TraceSelection {
    private static final int MAX_HOPS = 8;

    private final TraceOptions options;
    private final Selection selection = new Selection();
    private final EventSelection names;
    private @Nullable TimeRange missedRange;

    /** Throws {@link IllegalArgumentException} for an option that is wrong. */
    TraceSelection(TraceOptions options) {
        this.options = options;
        EventSelection included = parsed("--events", () -> EventSelection.parse(options.events));
        names = parsed("--exclude", () -> included.excluding(options.exclusions));
        EventSelection services = parsed("--service", () -> EventSelection.parse(options.services));
        Set<Long> pids = pids(options.pids);
        selection
                .named(names::selects)
                .ofProcesses(process ->
                        (pids.isEmpty() || pids.contains(process.pid())) && services.selects(process.service()));
        if (!options.threads.isEmpty()) {
            selection.ofThreads(parsed("--thread", () -> new ThreadPatterns(options.threads)));
        }
        if (options.filter != null) {
            selection.where(options.filter);
        }
        if (options.traceId != null) {
            selection.ofRequest(options.traceId.high(), options.traceId.low());
        }
    }

    /** Adds the requests that answered the selected one's calls, and theirs. Each hop reads the traces once. */
    void followCalls(Explainer.Traces traces) throws TraceException {
        if (options.traceId == null) {
            return;
        }
        Set<RequestId> all = new HashSet<>(Set.of(new RequestId(options.traceId.high(), options.traceId.low())));
        Set<RequestId> callers = Set.copyOf(all);
        for (int hop = 0; hop < MAX_HOPS && !callers.isEmpty(); hop++) {
            try (EventCursor cursor = traces.open()) {
                callers = new HashSet<>(CalledRequests.find(callers, cursor));
            }
            callers.removeAll(all);
            all.addAll(callers);
        }
        selection.ofRequests((high, low) -> all.contains(new RequestId(high, low)));
    }

    /** Warns of likely mistakes, and throws {@link IllegalArgumentException} if the times are the wrong way round. */
    void apply(EventCursor cursor, Consumer<String> warnings) {
        TimeBound from = options.from;
        TimeBound to = options.to;
        if (from != null || to != null) {
            selectTimes(cursor, from, to);
        }
        cursor.select(selection);
        List<String> known =
                cursor.definitions().stream().map(EventDefinition::name).toList();
        for (String pattern : names.patterns()) {
            EventSelection one = new EventSelection(List.of(pattern));
            if (!pattern.startsWith("!") && known.stream().noneMatch(one::selects)) {
                warnings.accept("no event is named like " + pattern + NearestNames.suggest(pattern, known));
            }
        }
        selection.doubtsAbout(cursor.definitions()).forEach(doubt -> warnings.accept("--filter: " + doubt));
    }

    /** Whether it asks for events by name, rather than only leaving some out. */
    boolean namesEvents() {
        return names.hasInclusion();
    }

    /** For when no event was selected. */
    String explainNothing() {
        if (missedRange != null) {
            return "no event is selected; the traces run from " + Timestamps.format(missedRange.fromNs()) + " to "
                    + Timestamps.format(missedRange.toNs());
        }
        return options.traceId != null && !options.selectsBesidesRequest()
                ? "no event has the request id " + options.traceId
                : "no event is selected; 'ringmark stats' lists the names, processes and threads";
    }

    private void selectTimes(EventCursor cursor, @Nullable TimeBound from, @Nullable TimeBound to) {
        TimeRange found = cursor.timeRange();
        TimeRange traces = found == null ? new TimeRange(0, 0) : found;
        long fromNs = from == null ? Long.MIN_VALUE : from.firstNs(traces);
        long toNs = to == null ? Long.MAX_VALUE : to.lastNs(traces);
        if (from != null && to != null && fromNs > toNs) {
            throw new IllegalArgumentException("--from " + from.text() + " (" + Timestamps.format(fromNs)
                    + ") is after --to " + to.text() + " (" + Timestamps.format(toNs) + ")");
        }
        missedRange = fromNs > traces.toNs() || toNs < traces.fromNs() ? found : null;
        selection.between(fromNs, toNs);
    }

    private static Set<Long> pids(List<String> lists) {
        Set<Long> pids = new HashSet<>();
        for (String list : lists) {
            for (String word : list.strip().split("[,\\s]+", -1)) {
                if (!word.matches("\\d{1,18}")) {
                    throw new IllegalArgumentException(
                            "--pid: \"" + word + "\" is not a process id; for a name use --service");
                }
                pids.add(Long.valueOf(word));
            }
        }
        return pids;
    }

    private static <T> T parsed(String flag, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(flag + ": " + e.getMessage(), e);
        }
    }
}
