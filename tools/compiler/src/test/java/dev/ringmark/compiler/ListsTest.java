package dev.ringmark.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListFiles;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.eventlist.ListedEvent.Aspect;
import dev.ringmark.eventlist.ListedField;
import dev.ringmark.eventlist.ResultType;
import dev.ringmark.format.EventLevel;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListsTest {
    @TempDir
    Path root;

    private Project project;

    @BeforeEach
    void createProject() {
        project = new Project(root.resolve("my app"));
    }

    @Test
    void theListHoldsAllThatIsConstant() throws IOException {
        project.source("p.A", """
                class A {
                    @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface Note {}
                    record At(@Note int x, Thread owner) {}
                    record R<T>(@Note Long id, Level level, @Note byte @Note [] raw, Instant when, At at, T live) {}
                    static final Duration SLOW = Duration.ofMillis(2 * 5);
                    void run(Level level, Attribute any, String name) {
                        Marker.define("m", " größe #n4u%u\\\\", Level.DEBUG, description("a\\nb"), unit("grosse", "bytes"), threshold(SLOW));
                        Tracepoint.define("t", R.class, java.lang.invoke.MethodHandles.lookup(), level).span(null);
                        Marker.define("u", "", any, Level.WARN);
                        Marker.define(name, "");
                    }
                }
                """).assertCompiles("p.A");

        ClassList list = project.list("p.A");
        assertThat(list.definitions()).extracting(ClassList.Definition::line).containsExactly(7, 8, 9);
        assertThat(list.definitions().get(0).event())
                .isEqualTo(new ListedEvent(
                        "m",
                        " größe #n4u%u\\",
                        "",
                        List.of(new ListedField("grosse", "uint32be", "bytes")),
                        ResultType.NONE,
                        List.of(),
                        List.of(),
                        EventLevel.DEBUG,
                        "a\nb",
                        Duration.ofMillis(10),
                        Set.of()));
        ListedEvent tracepoint = list.definitions().get(1).event();
        assertThat(tracepoint.recordClass()).isEqualTo("p.A$R");
        assertThat(tracepoint.fieldSummary())
                .isEqualTo("(int64? id, string level, uint8[] raw, instant when, record at, int32 at.x)");
        assertThat(tracepoint.probesOnly())
                .containsExactly(
                        new ListedEvent.Component("at.owner", "java.lang.Thread"),
                        new ListedEvent.Component("live", "java.lang.Object"));
        assertThat(tracepoint.unknown()).containsExactly(Aspect.LEVEL);
        assertThat(list.definitions().get(2).event().unknown())
                .containsExactly(Aspect.DESCRIPTION, Aspect.UNITS, Aspect.THRESHOLD, Aspect.RESULT);
        assertThat(list.spans()).containsExactly("t");
        assertThat(list.dynamicLines()).containsExactly(10);
    }

    /** javac folds the same expression for the variable, and so is the judge. */
    @Test
    void constantExpressionsHaveTheValuesThatJavacGivesThem() throws IOException {
        String[] expressions = {
            "'a' + 1",
            "(char) ('a' + 1)",
            "-7 / 2 + -7 % 2",
            "Integer.MAX_VALUE + 1",
            "1 << 33",
            "1L << 33",
            "-8 >>> 1",
            "-8L >>> 1",
            "-8 >> 1L",
            "(byte) 200",
            "(short) 1e9",
            "(int) -1.9",
            "1.1f * 3",
            "1.1 * 3",
            "16777217 + 0f",
            "-0.0",
            "~5 & 12 | 1 ^ 3",
            "true ? 'x' : 0",
            "false ? 1 : 2.0",
            "1 < 2 && !(2 >= 3) ^ false",
            "\"a\" == \"a\" || 1 != 1",
            "Long.MAX_VALUE > Long.MAX_VALUE - 1",
            "+'a'",
            "-Long.MIN_VALUE",
            "1 + 2 + \"\" + 1 + 2",
            "0.0 / 0 == 0.0 / 0"
        };
        StringBuilder body = new StringBuilder("class A { static void run() {\n");
        for (int i = 0; i < expressions.length; i++) {
            body.append(
                    "final String c%1$d = \"=\" + (%2$s); Marker.define(c%1$d, \"\"); Marker.define(\"=\" + (%2$s), \"\");\n"
                            .formatted(i, expressions[i]));
        }
        project.source("p.A", body + "}}").assertCompiles("p.A");

        List<String> names = project.list("p.A").definitions().stream()
                .map(each -> each.event().name())
                .toList();
        assertThat(names).hasSize(2 * expressions.length);
        for (int i = 0; i < expressions.length; i++) {
            assertThat(names.get(2 * i + 1)).as(expressions[i]).isEqualTo(names.get(2 * i));
        }
    }

    @Test
    void anIncrementalBuildKeepsEveryListCurrent() throws IOException {
        for (String name : List.of("A", "B", "C", "D")) {
            project.source(
                    "p." + name,
                    "class %1$s { static final Marker M = Marker.define(\"%1$s\", \"%%d\"); }".formatted(name));
        }
        project.assertCompiles("p.A", "p.B", "p.C", "p.D");

        Files.delete(project.classes().resolve("p/C.class"));
        project.source("p.A", "class A { static final Marker M = Marker.define(\"A\", \"%s\"); }");
        project.source("p.B", "class B {}").assertCompiles("p.A", "p.B");

        assertThat(project.list("p.A").definitions().get(0).event().format()).isEqualTo("%s");
        assertThat(project.listFile("p.B")).doesNotExist();
        assertThat(project.listFile("p.C")).doesNotExist();
        assertThat(project.list("p.D").definitions()).hasSize(1);

        project.source("p.E", "class E { void run() { D.M.mark(); } } // marker D")
                .assertCompiles("p.E");
        project.source("p.E", """
                class E { Marker m = Marker.define("D", "%s"); } // in p.E (E.java:1), but as "%d" in p.D (D.java:1)
                """).assertCompiles("p.E");
        assertThat(project.classes().resolve("p/E.class")).doesNotExist();

        project.source("p.E", "class E { Marker m = Marker.define(\"D\", \"%s\"); }");
        project.source("p.D", "class D {}").assertCompiles("p.E", "p.D");
        assertThat(project.list("p.E").definitions()).hasSize(1);
    }

    @Test
    void markersOfOtherJarsAreChecked() throws IOException {
        Project library = new Project(root.resolve("library"));
        library.source(
                "q.Events", "public class Events { public interface In { Marker M = Marker.define(\"m\", \"%d\"); } }");
        library.source("q.Alias", "public class Alias { public static final Marker SAME = Events.In.M; }");
        library.assertCompiles("q.Alias", "q.Events");
        String jar = root.resolve("the library.jar").toString();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar, "-C", library.classes().toString(), ".");

        project.source("p.Use", """
                class Use {
                    void run() {
                        q.Events.In.M.mark(1);
                        q.Events.In.M.mark(); // takes 1 argument
                        q.Alias.SAME.span(""); // takes an integer
                    }
                }
                """)
                .assertCompiles(
                        List.of(
                                "-cp",
                                project.classPath() + File.pathSeparator + jar,
                                "-Xplugin:Ringmark classpath=" + jar),
                        "p.Use");
    }

    @Test
    void anOutputThatCannotBeFoundIsNotedAndCanBeNamed() throws IOException {
        Path output = Files.createDirectories(root.resolve("some where"));
        project.source("p.A", "class A { Marker m = Marker.define(\"m\", \"\"); }")
                .assertCompiles("p.A");
        Files.delete(project.listFile("p.A"));

        assertThat(project.compile(List.of("-d", output.toString()), "p.A"))
                .singleElement()
                .asString()
                .contains("NOTE", "output=DIR");
        assertThat(project.listFile("p.A")).doesNotExist();

        project.assertCompiles(List.of("-d", output.toString(), "-Xplugin:Ringmark output=" + output), "p.A");
        assertThat(output.resolve(ListFiles.listOf("p.A"))).exists();
        assertThat(project.compile(List.of("-Xplugin:Ringmark outptu=x"), "p.A"))
                .singleElement()
                .asString()
                .contains("ERROR", "outptu=x");
    }
}
