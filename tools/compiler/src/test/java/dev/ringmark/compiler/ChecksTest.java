package dev.ringmark.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest {
    private Project project;

    @BeforeEach
    void createProject(@TempDir Path root) {
        project = new Project(root);
    }

    @Test
    void wrongDefinitionsAreErrors() throws IOException {
        project.source("p.A", """
                class A {
                    record R(long id, List<String> live) {}
                    static final String BAD = "x %" + 'q' + 'y';
                    static final Attribute BYTES = unit("sise", "bytes");
                    void run(String name, String format) {
                        Marker.define("a", "x %y"); // is not a conversion
                        Marker.define("a", BAD); // is not a conversion
                        Marker.define(name, "100%"); // is not finished
                        Marker.define(" ", format); // the name is empty
                        Marker.define("a\\n", ""); // control character
                        Marker.define(null, ""); // the name is null
                        Marker.define("a", null); // the format is null
                        Marker.define("a", "", description("\\0")); // no NUL
                        Marker.define("a", "", description(null)); // the description is null
                        Marker.define("a", "", Level.WARN, null); // an attribute is null
                        Marker.define("a", "size %d", BYTES); // a unit is given for "sise"
                        Marker.define("a", "size %d", unit("size", "\\t")); // all printable
                        Marker.define("a", "", threshold(Duration.ofMillis(-1))); // negative
                        Tracepoint.define("t", R.class, unit("live", "ms")); // the recorded fields are [id]
                        Tracepoint.define("t", Record.class); // is not a record
                        Marker.define(name, format, unit("any", "ms")).mark(1, 2, 3);
                        Marker.define("twice", "id %d");
                        Marker.define("twice", "id %d", Level.DEBUG);
                        Marker.define("twice", "id %s"); // "id %s" in p.A (A.java:24), but as "id %d" in p.A (A.java:22)
                        Tracepoint.define("twice", R.class); // twice is defined as (int64 id)
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void argumentsThatCanNeverFitAreErrors() throws IOException {
        project.source("p.A", """
                class A {
                    static final Marker INT = Marker.define("int", "n %d"), REAL = Marker.define("real", "%f");
                    static final Marker BOOL = Marker.define("bool", "%b"), CHAR = Marker.define("char", "%c");
                    static final Marker PTR = Marker.define("ptr", "%p"), TWO = Marker.define("two", "%d %s");
                    static final Marker SIX = Marker.define("six", "%d %d %d %d %d %d");
                    <T extends CharSequence> void run(T text, Object[] all, String[] words, List<Long> list) {
                        INT.mark(); // takes 1 argument, but this call has 0
                        INT.span(1, 2); // takes 1 argument, but this call has 2
                        INT.mark("1"); // n (%d) takes an integer, but argument 1 is java.lang.String
                        INT.mark(1.5f); // is float
                        INT.mark(Double.valueOf(1)); // is java.lang.Double
                        INT.mark(java.math.BigDecimal.ONE); // is java.math.BigDecimal
                        INT.mark(true); // is boolean
                        INT.mark(null); // is null
                        INT.mark(text); // is java.lang.CharSequence
                        INT.mark(list); // is java.util.List
                        INT.mark(new long[1]); // is long[]
                        REAL.mark(Level.INFO); // takes a number
                        BOOL.mark(1); // takes a boolean
                        CHAR.mark("c"); // takes a char or a code point
                        CHAR.mark(-1); // outside Unicode
                        PTR.mark(1.0); // takes an integer or an object
                        TWO.mark(1); // takes 2 arguments
                        TWO.mark(words); // takes 2 arguments
                        TWO.mark(new Object[] {"a", "b"}); // argument 1 is java.lang.String
                        TWO.mark(1, 2, 3, 4, 5, all); // has at least 5
                        SIX.mark(1, 2, 3, 4, 5); // has 5
                        SIX.mark(1, 2, 3, 4, null, 6); // argument 5 is null
                        SIX.mark(1, 2, 3, 4, "5", all); // argument 5
                        Consumer<String> each = INT::mark; // is java.lang.String
                        Runnable none = TWO::span; // has 0
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void theOverloadsOfUpToEightObjectsAreCheckedLikeTheOthers() throws IOException {
        project.source("p.A", """
                class A {
                    static final Marker FIVE = Marker.define("five", "%d %d %d %d %p");
                    static final Marker EIGHT = Marker.define("eight", "%d %d %d %d %d %s %s %d");
                    static final Marker NINE = Marker.define("nine", "%d %d %d %d %d %d %d %d %b");
                    interface Five { Span of(int a, int b, int c, String d, int e); }
                    void run(Object[] all) {
                        FIVE.span(1, 2, 3, 4, 5.0);
                        FIVE.span(1, 2, 3, 4.0, 5); // argument 4 is double
                        EIGHT.mark(1, 2, 3, 4, 5, all, all, 8L);
                        EIGHT.mark(1, 2, 3, 4, 5, all);
                        EIGHT.mark(1, 2, 3, 4, 5, "", all); // takes 8 arguments, but this call has 7
                        EIGHT.span(1, 2, 3, 4, 5, "", "", all); // argument 8 is java.lang.Object[]
                        EIGHT.mark(1, 2, 3, 4, 5, null, null, null); // argument 8 is null
                        NINE.mark(1, 2, 3, 4, 5, 6, 7, 8, true);
                        NINE.mark(1, 2, 3, 4, 5, 6, 7, 8, 9); // takes a boolean
                        Five reference = FIVE::span; // argument 4 is java.lang.String
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void whatTheRecorderCouldAcceptPasses() throws IOException {
        project.source("p.A", """
                class A {
                    @interface Unclaimed {}
                    interface Counter {}
                    static final Marker ALL = Marker.define("all", "%d %f %b %c"), NONE = Marker.define("none", "");
                    static final Marker WIDE = Marker.define("wide", "%p %p %p %s %s %s");
                    static final Marker ONE = Marker.define("one", "%s");
                    @Unclaimed
                    <T, N extends Number & Comparable<N>> void run(Object o, T t, N n, Number number, Counter counter,
                            List<? extends Number> list, java.io.Serializable s, Comparable<?> c, T[] ts, Object... all) {
                        ALL.mark(o, o, o, o);
                        ALL.mark(t, t, t, t);
                        ALL.mark(n, n, s, n);
                        ALL.mark(number, list.get(0), c, counter);
                        ALL.mark('c', 'c', Boolean.TRUE, 0x10FFFF);
                        ALL.mark(java.math.BigInteger.ONE, java.math.BigDecimal.ONE, true, Character.valueOf('c'));
                        ALL.mark(new java.util.concurrent.atomic.LongAdder() {}, 1L, o == t ? o : "", (byte) 1);
                        ALL.mark(switch (all.length) { case 0 -> 1; default -> 2L; }, 1f, false, 'c');
                        ALL.mark(all);
                        ALL.span(o);
                        ALL.mark(ts);
                        ALL.mark(new Object[] {1, 2, true, 'c'});
                        NONE.mark(all);
                        NONE.mark();
                        ONE.mark(new Object[] {1, 2});
                        ONE.mark(new String[] {});
                        WIDE.mark(1.0, true, null, null, all, o);
                        WIDE.mark(1, 2, 3, 4, 5, all);
                        Consumer<Object[]> spread = ALL::mark;
                        list.forEach(ONE::mark);
                    }
                }
                """).assertCompiles("p.A");
    }

    @Test
    void onlyVariablesThatKeepTheirMarkerAreFollowed() throws IOException {
        project.source("p.A", """
                class A {
                    static final Marker LATE;
                    static { LATE = Marker.define("late", "%d"); }
                    final Marker own = LATE, given;
                    private Marker settled = LATE, changing = LATE;
                    Marker open = LATE;
                    A(Marker given) { this.given = given; }
                    void run(Marker parameter, String name, List<Marker> markers) {
                        var local = (own);
                        Marker reassigned = LATE;
                        LATE.mark(); // marker late
                        this.own.mark(); // marker late
                        settled.mark(); // marker late
                        Runnable later = () -> local.mark(); // marker late
                        Marker.define(name, "%d").mark(); // takes 1 argument
                        given.mark();
                        changing.mark();
                        open.mark();
                        reassigned.mark();
                        parameter.mark();
                        for (Marker each : markers) { each.mark(); each = LATE; }
                        changing = reassigned = parameter;
                        parameter = LATE;
                    }
                }
                """).assertCompiles("p.A");
    }

    @ParameterizedTest
    @ValueSource(strings = {"p.Use q.Alias q.Events", "q.Events q.Alias p.Use", "q.Alias p.Use q.Events"})
    void markersAreFollowedAcrossFilesInAnyOrder(String order) throws IOException {
        project.source("q.Events", """
                public class Events {
                    public interface Inner { Marker M = Marker.define("m", Alias.FORMAT + " %s"); }
                    Runnable lowered = () -> Inner.M.mark(1, "");
                }
                """);
        project.source("q.Alias", """
                public class Alias {
                    static final String FORMAT = "id %d";
                    public static final Marker SAME = Events.Inner.M;
                }
                """);
        project.source("p.Use", """
                class Use implements q.Events.Inner {
                    void run() {
                        M.mark(1); // takes 2 arguments
                        q.Alias.SAME.mark("", ""); // takes an integer
                    }
                }
                """).assertCompiles(order.split(" ", -1));

        assertThat(project.classes().resolve("p/Use.class")).doesNotExist();
    }

    @Test
    void otherErrorsAreReportedAsWithoutThePlugIn() throws IOException {
        project.source("p.A", "class A { void run() { B.M.mark(1); B.T.span(null); B.LOOP.mark(); } }");
        project.source("p.B", """
                class B {
                    record R(Map<String, ?> map) {}
                    static final Marker M = Marker.define("m", "%d"), LOOP = B.LOOP;
                    static final Tracepoint<R> T = Tracepoint.define("t", Missing.class);
                    void run() {
                        M.mark(missing);
                        M.mark(missing(), () -> {});
                        M.mark(run());
                        Marker.define("few");
                        Marker.define(1, 2);
                        Marker.define("n" + missing, "%d", unit("x"), threshold(missing), missing).mark(1);
                        Object reference = M::mark;
                        new Missing() { void inner() { M.mark(1); } };
                    }
                }
                """);

        List<String> without = project.compile(List.of("-Xplugin:Ringmark off"), "p.A", "p.B");

        assertThat(without).hasSizeGreaterThan(8);
        assertThat(project.compile(List.of(), "p.A", "p.B")).containsExactlyInAnyOrderElementsOf(without);
    }
}
