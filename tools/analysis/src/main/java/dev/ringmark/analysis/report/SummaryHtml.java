package dev.ringmark.analysis.report;

import static dev.ringmark.analysis.report.Texts.counted;
import static dev.ringmark.analysis.report.Texts.html;

import dev.ringmark.analysis.spans.BoundedOperations;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The totals and notices at the top of the page, as HTML that needs no script. */
final class SummaryHtml {
    private final TraceDigest digest;
    private final LaterPasses later;
    private final PageRows contents;

    SummaryHtml(TraceDigest digest, LaterPasses later, PageRows contents) {
        this.later = later;
        this.digest = digest;
        this.contents = contents;
    }

    /** Of what could not be read, it is not known how many events it held or counted as lost. */
    String totals(boolean damaged) {
        long spans = digest.names.operations().stream()
                .mapToLong(timed -> timed.latencies == null || timed.name.isJvms ? 0 : timed.latencies.count())
                .sum();
        long lost = digest.gaps.total(false);
        long packets = digest.gaps.packets();
        String lostText = packets > 0 ? Labels.lost(lost, packets) : Labels.count(lost);
        boolean hasLost = lost > 0 || packets > 0;
        if (damaged) {
            lostText = hasLost ? lostText + " and an unknown number" : "unknown";
        }
        long skipped = digest.gaps.total(true);
        String threads = Labels.count(digest.threads.counted().size()) + (hasOtherThreads() ? "+" : "");
        StringBuilder totals = new StringBuilder()
                .append(total("events", "Events", Labels.count(digest.events)))
                .append(total("spans", "Spans", Labels.count(spans)))
                .append(total(hasLost || damaged ? "lost bad" : "lost", "Lost", lostText))
                .append(skipped > 0 ? total("skipped", "Skipped", Labels.count(skipped)) : "")
                .append(total("threads", "Threads", threads));
        if (digest.events > 0) {
            long durationNs = digest.lastNs - digest.firstNs;
            totals.append(total(
                            "duration", "Duration", Durations.rounded(durationNs < 0 ? Long.MAX_VALUE : durationNs)))
                    .append(total("first", "First event", Timestamps.format(digest.firstNs)));
        }
        return totals.toString();
    }

    String notices(List<String> damage, long damagedPlaces, String selection) {
        StringBuilder notices = new StringBuilder();
        if (damagedPlaces > 0) {
            List<String> lines = new ArrayList<>(damage);
            if (damagedPlaces > damage.size()) {
                lines.add("and " + Labels.count(damagedPlaces - damage.size()) + " more");
            }
            String headline = "This report is partial: " + counted(damagedPlaces, "place") + " could not be read.";
            notices.append(notice("damaged", "Damaged trace.", headline, lines));
        }
        if (later.notExplained != null) {
            notices.append(notice(
                    "unexplained",
                    "The slowest spans are not explained.",
                    Texts.sentence(later.notExplained),
                    List.of()));
        }
        if (!selection.isEmpty()) {
            String headline = "Only the events that match " + Texts.sentence(selection)
                    + " are counted and shown. A span whose end is not among them appears as never ended.";
            notices.append(notice("selected", "Selection.", headline, List.of()));
        }
        if (digest.events == 0) {
            notices.append(notice("empty", "No events.", "There is nothing to put on the time line.", List.of()));
        }
        List<String> aggregation = aggregation();
        if (!aggregation.isEmpty()) {
            String held = contents.complete()
                    ? "Every event and span is in the page, but some are counted together."
                    : "The page lists " + Labels.count(contents.rows().size()) + " of "
                            + Labels.count(digest.sample.offered()) + " instants and spans.";
            notices.append(notice(
                    "aggregated", "Aggregated.", held + " Counts, rates and histograms cover all.", aggregation));
        }
        return notices.toString();
    }

    /** One sentence for each way in which the page holds less than the trace. */
    List<String> aggregation() {
        List<String> ways = new ArrayList<>();
        if (!contents.complete()) {
            ways.add("Frequent names are sampled at random over the whole trace; rare names, and spans that failed or"
                    + " never ended, are sampled last. A search sees only what is listed. The Rates table says how much"
                    + " of each name that is.");
            ways.add("The requests that the overview lists, and a typical one beside each, are read whole.");
            addSpanRules(ways);
            ways.add("Events are counted in steps of " + Durations.rounded(digest.nameGrid.cellNs())
                    + " by name, and of " + Durations.rounded(digest.threadGrid.cellNs()) + " by thread.");
            ways.add("For every event of a stretch of time, select it on the time line, press C, and run ringmark"
                    + " report with the options that this copies.");
        }
        ways.addAll(later.aggregation());
        if (hasOtherThreads()) {
            ways.add("The first " + counted(digest.limits.threads(), "thread")
                    + " are counted one by one, and the rest together as \"other threads\".");
        }
        if (digest.names.overflowed()) {
            ways.add("The first " + counted(digest.limits.names(), "name")
                    + " are counted one by one, and the rest together as \"(other names)\".");
        }
        if (digest.operations.overflowed()) {
            ways.add("The first " + counted(BoundedOperations.MAX_PER_NAME, "operation") + " of a name, and "
                    + Labels.count(BoundedOperations.MAX) + " in all, are timed one by one, and the rest together as \""
                    + BoundedOperations.OTHERS + "\".");
        }
        if (digest.paths.leastNs() > 0) {
            ways.add("There are too many call paths. Those that had taken less than "
                    + Durations.rounded(digest.paths.leastNs())
                    + " when room ran out count as their callers' own time.");
        }
        if (digest.paths.incomplete() > 0) {
            ways.add("Among the call paths, the first calls inside " + counted(digest.paths.incomplete(), "span")
                    + " stand beside it: it was written at its end, after more calls than could be held.");
        }
        if (digest.gaps.joinedAny()) {
            ways.add("Losses of one process and cause that are close in time are joined.");
        }
        if (digest.open.shed() > 0) {
            ways.add("The values of " + counted(digest.open.shed(), "span") + " were dropped, since an id was used"
                    + " twice or too much was open at once: at most " + Labels.count(SpanPairs.MAX_IN_FLIGHT)
                    + " spans with " + (digest.limits.openBytes() >> 20) + " MiB of values are followed.");
        }
        return ways;
    }

    private void addSpanRules(List<String> ways) {
        long boundNs = digest.longest.boundNs();
        if (boundNs >= 0) {
            ways.add("Every span longer than " + Durations.exact(boundNs) + " is listed.");
        } else if (!digest.longest.slowestFirst().isEmpty()) {
            ways.add("Every span that ended is listed.");
        }
        addSlowest(ways, digest.slowestOfAll, "of all");
        addSlowest(ways, digest.slowest, "of each name");
    }

    private static void addSlowest(List<String> ways, SlowestByName slowest, String among) {
        if (!slowest.all().isEmpty()) {
            String inside = slowest.insideRows() == 0
                    ? ""
                    : " with up to " + counted(slowest.insideRows(), "event") + " that the thread wrote meanwhile";
            String spans = slowest.perName() == 1
                    ? "slowest span " + among + " is"
                    : slowest.perName() + " slowest spans " + among + " are";
            ways.add("The " + spans + " listed" + inside + ".");
        }
    }

    private boolean hasOtherThreads() {
        return digest.threads.others().size() > 0;
    }

    static String total(String classes, String label, String value) {
        return "<div class=\"" + classes + "\"><dt>" + label + "</dt><dd>" + html(value) + "</dd></div>";
    }

    static String notice(String id, String lead, String headline, List<String> lines) {
        String head = "<b>" + lead + "</b> " + html(headline);
        if (lines.isEmpty()) {
            return "<p class=\"notice\" id=\"" + id + "\">" + head + "</p>";
        }
        String items = lines.stream().map(line -> "<li>" + html(line) + "</li>").collect(Collectors.joining());
        return "<details class=\"notice\" id=\"" + id + "\"><summary>" + head + "</summary><ul>" + items
                + "</ul></details>";
    }
}
