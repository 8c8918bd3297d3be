package dev.ringmark.analysis;

import static dev.ringmark.format.RecordedType.NO_THRESHOLD;
import static dev.ringmark.format.SpanPart.BEGIN;
import static dev.ringmark.format.SpanPart.END;
import static dev.ringmark.format.SpanPart.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpanPairsTest {
    @TempDir
    Path root;

    private final List<String> told = new ArrayList<>();
    private final SpanPairs<String> pairs = new SpanPairs<>(new SpanPairs.Listener<>() {
        @Override
        public String began(EventCursor beginning) {
            return "#" + beginning.spanId();
        }

        @Override
        public void finished(EventCursor end, String beginning) {
            told.add(end.spanId() + " took " + end.spanDurationNs() + " from " + beginning);
        }

        @Override
        public void beganLate(EventCursor beginning) {
            told.add(beginning.spanId() + " began late");
        }

        @Override
        public void forgot(String beginning) {
            told.add("forgot " + beginning);
        }
    });

    @Test
    void finishesEachSpanOnceWithItsOwnBeginning() throws Exception {
        read(new MarkerTrace(root)
                .define("instant", "")
                .event(1, null)
                .defineSpans("query", NO_THRESHOLD)
                .span(BEGIN, 1L)
                .span(BEGIN, 2L)
                .span(BEGIN, 5L)
                .span(BEGIN, 5L)
                .span(END, 2L, 15L, null)
                .span(END, 3L, 0L, null)
                .span(BEGIN, 3L)
                .defineSpans("slow", 10)
                .span(WHOLE, 1L, 70L, null));

        assertThat(told)
                .containsExactly(
                        "forgot #5", "2 took 15 from #2", "3 took 0 from null", "3 began late", "1 took 70 from null");
        assertThat(pairs.inFlight()).containsExactly("#1", "#5");
        assertThat(pairs.forgotten()).isZero();
    }

    @Test
    void forgetsTheOldestBeginningWhenFull() throws Exception {
        MarkerTrace trace = new MarkerTrace(root).defineSpans("leak", NO_THRESHOLD);
        for (long id = 0; id <= SpanPairs.MAX_IN_FLIGHT; id++) {
            trace.span(BEGIN, id);
        }
        read(trace.span(END, 0L, 9L, null));

        assertThat(told).containsExactly("forgot #0", "0 took 9 from null");
        assertThat(pairs.inFlight()).hasSize(SpanPairs.MAX_IN_FLIGHT).startsWith("#1");
        assertThat(pairs.forgotten()).isEqualTo(1);
    }

    private void read(MarkerTrace trace) throws Exception {
        trace.render((cursor, out) -> {
            while (cursor.next()) {
                pairs.add(cursor);
            }
        });
    }
}
