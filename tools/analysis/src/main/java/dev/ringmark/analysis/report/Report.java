package dev.ringmark.analysis.report;

import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.EventCursor;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** One HTML page about some traces, which works offline and is under 20 MiB whatever they hold. */
public final class Report {
    private static final int MAX_DAMAGE_LINES = 100;

    /** What compresses well must still fit a browser's memory, and be parsed in a moment. */
    private static final int MAX_JSON_BYTES = 64 << 20;

    private static final int BUFFER_BYTES = 64 << 10;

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
            PageTemplate page = PageTemplate.of(
                    Texts.html(Texts.name(title)),
                    summary.totals(damagedPlaces > 0),
                    summary.notices(damage, damagedPlaces, selection));
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            int room = limits.pageBytes() - page.beforeData().length - page.afterData().length;
            if (pack(digest, later, contents, new Bounded(packed, room / 4 * 3L))) {
                out.write(page.beforeData());
                out.write(Base64.getEncoder().encode(packed.toByteArray()));
                out.write(page.afterData());
                out.flush();
                return !summary.aggregation().isEmpty();
            }
            later.shrink(round);
            if (!digest.shrink(round)) {
                throw new IllegalStateException("the counts alone do not fit in " + limits.pageBytes() + " bytes");
            }
        }
    }

    /** Returns whether the compressed rows fit, which cannot be known without trying. */
    private static boolean pack(TraceDigest digest, LaterPasses later, PageRows contents, OutputStream out)
            throws IOException {
        try (OutputStream zipped = new GZIPOutputStream(out, BUFFER_BYTES)) {
            PageData.write(digest, later, contents, new Bounded(zipped, MAX_JSON_BYTES));
            return true;
        } catch (Full e) {
            return false;
        }
    }

    private static final class Full extends IOException {
        private static final long serialVersionUID = 1;
    }

    private static final class Bounded extends FilterOutputStream {
        private long room;

        Bounded(OutputStream out, long room) {
            super(out);
            this.room = room;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            room -= length;
            if (room < 0) {
                throw new Full();
            }
            out.write(bytes, offset, length);
        }
    }
}
