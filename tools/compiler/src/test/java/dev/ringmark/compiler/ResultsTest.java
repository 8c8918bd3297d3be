package dev.ringmark.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.eventlist.ListedField;
import dev.ringmark.eventlist.ResultType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code Attribute.result} and {@code Span.end}. */
class ResultsTest {
    private static final String EVENTS = """
            public class Events {
                public record Call(long id) {}
                public record Outcome(int id, Thread owner) implements java.io.Serializable {}
                public static final Marker HTTP = Marker.define("http", "path %s", unit("took", "ms"), result("took %ld route %s"));
                public static final Tracepoint<Call> CALL = Tracepoint.define("call", Call.class, result(Outcome.class));
                public static final Marker PLAIN = Marker.define("plain", "");
                public static final Marker OPEN = Marker.define("open", "", result(System.getProperty("format")));
            }
            """;

    private Project project;

    @BeforeEach
    void createProject(@TempDir Path root) {
        project = new Project(root);
    }

    @Test
    void resultsThatTheRecorderRefusesAreErrors() throws IOException {
        project.source("p.A", """
                class A {
                    record R(long id) {}
                    record S(String id) {}
                    static final Attribute STATUS = result("status %d");
                    void run(String format, Class<? extends Record> type, Attribute any) {
                        Marker.define("a", "", result("x %y")); // in its result,
                        Marker.define("a", format, result("done")); // its result has no field
                        Marker.define("a", "", result((String) null)); // the result is null
                        Marker.define("a", "", result(type)); // a marker's result is a format
                        Tracepoint.define("t", R.class, result(format)); // a tracepoint's result is a record class
                        Tracepoint.define("t", R.class, result(Record.class)); // is not a record
                        Marker.define("a", "id %d",
                                unit("state", "ms"), // the recorded fields are [id, status]
                                STATUS);
                        Marker.define("b", "status %d", unit("status_2", "ms"), STATUS);
                        Marker.define("c", "", unit("any", "ms"), result(format));
                        Marker.define("twice", "", any);
                        Marker.define("twice", "", STATUS);
                        Marker.define("twice", "", any);
                        Marker.define("twice", ""); // but as "" with the result "status %d" in
                        Tracepoint.define("t", R.class, result(R.class));
                        Tracepoint.define("t", R.class, result(S.class)); // (int64 id) with the result (string id_2)
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void theArgumentsOfEndAreCheckedAgainstAFormat() throws IOException {
        project.source("p.A", """
                class A {
                    static final Marker TWO = Marker.define("two", "", result("status %d route %s"));
                    static final Marker FOUR = Marker.define("four", "", result("%p %b %c %f"));
                    static final Marker SIX = Marker.define("six", "", result("%d %d %d %d %d %d"));
                    static final Marker POINTER = Marker.define("pointer", "", result("%p"));
                    void run(Object any, Object[] all, Integer box) {
                        try (Span span = TWO.span()) {
                            span.end(200, "/");
                            span.end(null, null);
                            span.end(box, any);
                            span.end(all);
                            span.end(200); // the result of marker two ("status %d route %s") takes 2 arguments
                            span.end("/", 200); // status (%d) takes an integer, but argument 1 is java.lang.String
                            span.end(new Object[] {1.5, ""}); // argument 1 is double
                            BiConsumer<String, String> later = span::end; // argument 1 is java.lang.String
                        }
                        FOUR.span().end(1.5, null, null, null); // argument 1 is double
                        POINTER.span().end(1.5); // takes an integer or an object
                        FOUR.span().end(1, true, -1, 2); // outside Unicode
                        SIX.span().end(1, 2, 3, 4, null, 6);
                        SIX.span().end(1, 2, 3, 4, 5, all);
                        SIX.span().end(1, 2, 3, 4, 5, true); // argument 6 is boolean
                        SIX.span().end(1, 2, 3, 4, 5, 6, 7, 8, 9); // this call has 9
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void onlySpansOfOneEvidentDefinitionAreFollowed() throws IOException {
        project.source("p.A", """
                class A {
                    static final Marker ONE = Marker.define("one", "", result("%d")), TEXT = Marker.define("text", "", result("%s"));
                    void run(Span parameter, Marker marker, Attribute any, List<Span> spans) {
                        var local = ONE.span();
                        Span alias = local, late, either = ONE.span();
                        late = ONE.span();
                        Runnable task = () -> local.end(""); // marker one
                        alias.end(""); // marker one
                        late.end(""); // marker one
                        either = TEXT.span();
                        either.end("");
                        parameter.end("");
                        marker.span().end("");
                        for (Span each : spans) { each.end(""); each = ONE.span(); }
                        Marker.define("overridden", "", result("%d"), any).span().end("");
                        Marker.define("last", "", any, result("%d")).span().end(""); // marker last
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void resultsAreKnownThroughTheListOfACompiledClass() throws IOException {
        project.source("q.Events", EVENTS).assertCompiles("q.Events");

        project.source("p.Use", """
                class Use extends q.Events {
                    <T extends Record, N extends Number> void run(Object any, T some, N number, java.io.Serializable face) {
                        HTTP.span("/").end(1L, "/");
                        HTTP.span("/").end(1L); // takes 2 arguments
                        PLAIN.span().end(1); // plain has no result
                        OPEN.span().end(1, 2, 3);
                        try (Span span = CALL.span(new Call(1))) {
                            span.end(new Outcome(1, null));
                            span.end(null);
                            span.end(any);
                            span.end(some);
                            span.end(face);
                            span.end(new Call(1)); // tracepoint call is a q.Events$Outcome, but the argument is q.Events$Call
                            span.end(200); // the argument is int
                            span.end(number); // the argument is java.lang.Number
                            span.end(any, any); // this call has 2 arguments
                        }
                    }
                }
                """).assertCompiles("p.Use");
    }

    @Test
    void theListHoldsResults() throws IOException {
        project.source("q.Events", EVENTS).assertCompiles("q.Events");

        List<ListedEvent> events = project.list("q.Events").definitions().stream()
                .map(ClassList.Definition::event)
                .toList();

        assertThat(events)
                .extracting(ListedEvent::resultType)
                .containsExactly(
                        new ResultType("took %ld route %s", ""),
                        new ResultType("", "q.Events$Outcome"),
                        ResultType.NONE,
                        ResultType.NONE);
        assertThat(events.get(0).resultFields())
                .containsExactly(new ListedField("took", "int64?", "ms"), new ListedField("route", "string", ""));
        assertThat(events.get(1).fieldSummary()).isEqualTo("(int64 id) -> (int32? id_2)");
        assertThat(events.get(1).probesOnly()).containsExactly(new ListedEvent.Component("owner", "java.lang.Thread"));
        assertThat(events.get(3).unknown()).containsExactly(ListedEvent.Aspect.RESULT);
    }

    @Test
    void aListFromBeforeResultsStillChecksMarksAndLetsEndsPass() throws IOException {
        project.source("q.Events", EVENTS).assertCompiles("q.Events");
        Path list = project.listFile("q.Events");
        Files.write(
                list,
                Files.readAllLines(list).stream()
                        .filter(line -> !line.contains("result"))
                        .toList());

        project.source("p.Use", """
                class Use extends q.Events {
                    void run() {
                        HTTP.span("/").end(1L, "/");
                        HTTP.mark(); // takes 1 argument
                    }
                }
                """).assertCompiles("p.Use");
    }
}
