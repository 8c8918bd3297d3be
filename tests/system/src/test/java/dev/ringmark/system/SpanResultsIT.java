package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.Attachment;
import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.probe.Probes;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the recorder makes of the values that a span gets at its end. */
class SpanResultsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    record Query(String table) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Outcome(int rows, char grade, Duration waited, Query next, int[] pages) {}

    @Test
    void anEndHasItsResultOrNulls() throws Exception {
        Exit exit = sandbox.java(Results.class).recorded().run().assertStatus(0);

        assertThat(summaries(sandbox.read()))
                .containsExactly(
                        "http begin [/a]", "http end [200, /{x}, 0.5]",
                        "http begin [/b]", "http end [503, null, 2.0]",
                        "http begin [/closed]", "http end [null, null, null]",
                        "http begin [/null]", "http end [null, 7, null]",
                        "http begin [/wrong]", "http end [null, null, null]",
                        "http begin [/wrong]", "http end [null, null, null]",
                        "query begin [t]", "query end [3, B, PT1S, {table=u}, [4, 5]]",
                        "query begin [none]", "query end [null, null, null, null, null]",
                        "query begin [wrong]", "query end [null, null, null, null, null]",
                        "wide begin []", "wide end [1, 2, 3, 4, 5, 6, 7, 8, nine]");
        assertThat(exit.errors())
                .filteredOn(line -> line.contains("at a span's end"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("marker http", "field status takes an integer", "java.lang.String"),
                        line -> assertThat(line).contains("tracepoint query", "it takes " + Outcome.class.getName()));
    }

    @Test
    void aFilterOnAResultJudgesTheSpanAtItsEnd() throws Exception {
        sandbox.java(Results.class)
                .recorded("--filter", "status >= 500 || next.table == 'u' || path == '/closed'", "--omit", "route")
                .run()
                .assertStatus(0);

        Trace trace = sandbox.read();
        assertThat(summaries(trace))
                .containsExactly(
                        "http whole [/b, 503, 2.0]",
                        "http whole [/closed, null, null]",
                        "query whole [t, 3, B, PT1S, {table=u}, [4, 5]]");
        assertThat(trace.totals()).isEqualTo(Totals.lossless(3));
    }

    @ParameterizedTest
    @CsvSource({"http if status == 503 && path == '/b', 1", "http if status == 503 && path == '/a', 0"})
    void aTriggerTestsTheResultAlsoOfASpanThatIsSampledOut(String trigger, int fired) throws Exception {
        sandbox.java(Triggered.class, sandbox.output(), trigger).start().awaitPause("ended");

        String status =
                sandbox.tool("status", "--format", "json").run().assertSilent().output();
        assertThat(new ObjectMapper().readTree(status).findValue("triggers").intValue())
                .isEqualTo(fired);
    }

    @Test
    void genericProbesSeeTheResultAtTheEnd() throws Exception {
        Exit exit = sandbox.java(Probed.class).run().assertSilent();

        assertThat(exit.reported("seen"))
                .isEqualTo(
                        "[BEGIN {path=/a, status=null, route=null, ratio=null}, END {path=/a, status=200, route=/{x}, ratio=0.5}]");
    }

    @Test
    void aResultOfTheWrongSortIsAWrongDefinition() throws Exception {
        Exit exit = sandbox.java(WrongDefinitions.class).run().assertStatus(0);

        assertThat(exit.errors())
                .satisfiesExactly(
                        line -> assertThat(line).contains("marker a stays off: a marker's result is a format"),
                        line -> assertThat(line)
                                .contains("tracepoint b stays off: a tracepoint's result is a record class"),
                        line -> assertThat(line).contains("marker c stays off: its result has no field"),
                        line -> assertThat(line).contains("marker d stays off: in its result, "));
    }

    private static List<String> summaries(Trace trace) {
        return trace.events().stream()
                .map(event -> event.name() + " " + event.phase() + " " + event.values())
                .toList();
    }

    static final class Definitions {
        static final Marker HTTP = Marker.define("http", "path %s", Attribute.result("status %d route %s ratio #4f%f"));
    }

    static final class Results {
        static final Tracepoint<Query> QUERY = Tracepoint.define("query", Query.class, Attribute.result(Outcome.class));
        static final Marker WIDE =
                Marker.define("wide", "", Attribute.result("a %d b %d c %d d %d e %d f %d g %d h %d i %s"));

        public static void main(String[] args) {
            try (Span span = Definitions.HTTP.span("/a")) {
                span.end(200, "/{x}", 0.5);
                span.end(500, "too late", 1);
            }
            Definitions.HTTP.span("/b").end(Integer.valueOf(503), null, 2);
            Definitions.HTTP.span("/closed").close();
            Definitions.HTTP.span("/null").end(null, 7, null);
            Definitions.HTTP.span("/wrong").end("text", "/", 1);
            Definitions.HTTP.span("/wrong").end(1);
            QUERY.span(new Query("t"))
                    .end(new Outcome(3, 'B', Duration.ofSeconds(1), new Query("u"), new int[] {4, 5}));
            QUERY.span(new Query("none")).end((Object) null);
            QUERY.span(new Query("wrong")).end(new Query("u"));
            WIDE.span().end(1, 2, 3, 4, 5, 6, 7, 8, "nine");
        }
    }

    static final class Triggered {
        public static void main(String[] args) throws IOException {
            Recording recording = Recording.builder(Path.of(args[0]))
                    .overwrite()
                    .option("sample", "http=0.000001")
                    .option("trigger", args[1])
                    .start();
            Definitions.HTTP.span("/a").end(200, "/", 1);
            Definitions.HTTP.span("/b").end(503, "/", 1);
            Program.pause("ended");
            recording.stop();
        }
    }

    static final class Probed {
        public static void main(String[] args) {
            List<String> seen = new ArrayList<>();
            Attachment probe = Probes.attach("http", event -> seen.add(event.phase() + " " + event.values()));
            Definitions.HTTP.span("/a").end(200, "/{x}", 0.5);
            probe.close();
            Program.report("seen", seen);
        }
    }

    static final class WrongDefinitions {
        public static void main(String[] args) {
            Marker.define("a", "", Attribute.result(Outcome.class));
            Tracepoint.define("b", Query.class, Attribute.result("n %d"));
            Marker.define("c", "", Attribute.result("done"));
            Marker.define("d", "", Attribute.result("n %q"));
        }
    }
}
