package dev.ringmark.analysis.report;

import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** One HTML page about some traces, which works offline and is under 20 MiB whatever they hold. */
public final class Report {
    private static final int MAX_DAMAGE_LINES = 100;

    private final String title;
    private final String selection;
    private final Limits limits;
    private final List<String> damage = new ArrayList<>();
    private long damagedPlaces;

    /**
     * Starts a report.
     *
     * @param selection says how the events were selected; empty if they were not
     */
    public Report(String title, String selection) {
        this(title, selection, Limits.DEFAULT);
    }

    Report(String title, String selection, Limits limits) {
        this.title = title;
        this.selection = selection;
        this.limits = limits;
    }

    /** Notes the damage on the page. It may be called before {@link #write}, and by the cursor during it. */
    public void noteDamage(Damage place) {
        if (++damagedPlaces <= MAX_DAMAGE_LINES) {
            damage.add(Texts.sentence(place.message()));
        }
    }

    /** Reads the rest of the cursor, writes the page and flushes. Returns whether it had to aggregate. */
    public boolean write(EventCursor cursor, Explainer.Traces again, OutputStream out) throws IOException {
        TraceDigest digest = TraceDigest.of(cursor, limits);
        LaterPasses later = LaterPasses.of(digest, cursor, again);
        for (int round = 0; ; round++) {
            PageRows contents = PageRows.of(digest, later.requests.rows());
            SummaryHtml summary = new SummaryHtml(digest, later, contents);
            PageTemplate page = PageTemplate.ofReport(
                    Texts.html(Texts.name(title)),
                    summary.totals(damagedPlaces > 0),
                    summary.notices(damage, damagedPlaces, selection));
            if (PageFile.write(
                    page, json -> new PageData(json, digest, later, contents).write(), limits.pageBytes(), out)) {
                return !summary.aggregation().isEmpty();
            }
            later.shrink(round);
            if (!digest.shrink(round)) {
                throw new IllegalStateException("the counts alone do not fit in " + limits.pageBytes() + " bytes");
            }
        }
    }
}
