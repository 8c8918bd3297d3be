package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ListFiles;
import dev.ringmark.eventlist.ListReader;
import dev.ringmark.eventlist.ListWriter;
import dev.ringmark.eventlist.ListedEvent;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.SpanResult;
import dev.ringmark.format.marker.MarkerFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListCommandTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path directory;

    @Test
    void nestedJarsAreShownWithTheirConflicts() throws IOException {
        Map<String, byte[]> app = classWith("BOOT-INF/classes/", "p.App", marker("order", "id %d", EventLevel.INFO));
        app.put("BOOT-INF/lib/lib.jar", zip(classWith("", "q.Lib", marker("order", "id\033 %s", EventLevel.WARN))));
        app.put("BOOT-INF/lib/plain.jar", zip(Map.of("Plain.class", new byte[1])));
        ByteArrayOutputStream executable = new ByteArrayOutputStream();
        executable.writeBytes("#!/bin/sh\n".getBytes(UTF_8));
        executable.writeBytes(zip(app));
        String jar = Files.write(directory.resolve("app.jar"), executable.toByteArray())
                .toString();

        Result result = run(jar);

        assertThat(result.status()).isZero();
        assertThat(result.err()).isEmpty();
        assertThat(result.out())
                .contains(
                        "order  marker, warn\n  format        id\\x1b %s\n",
                        "Conflict: order is defined with different fields",
                        "(string id)  " + jar + "!/BOOT-INF/lib/lib.jar: q.Lib (X.java:1)",
                        "(int64 id)  " + jar + ": p.App (X.java:1)",
                        "2 events, 1 conflict");
        assertThat(run("--check", directory.toString()).status()).isEqualTo(1);
        assertThat(run("--format", "json", jar).out())
                .hasLineCount(1)
                .contains(
                        "\"fields\":[{\"name\":\"id\",\"type\":\"int64\",\"unit\":null}]",
                        "\"conflicts\":[{\"name\":\"order\"");
    }

    @Test
    void aListCountsOnlyWhileItsClassIsThereUnderAnyPackage() throws IOException {
        Map<String, byte[]> entries = classWith("", "p.Gone", marker("gone", "", EventLevel.INFO));
        entries.putAll(classWith("", "p.Moved", marker("moved", "", EventLevel.INFO)));
        entries.remove("p/Gone.class");
        entries.put("shaded/Moved.class", entries.remove("p/Moved.class"));

        Result result = run(jar("app.jar", entries));

        assertThat(result.out()).contains("moved").doesNotContain("gone");
        assertThat(result.err()).contains("left out 1 event list whose class is not there");
    }

    @Test
    void theDifferenceLeavesOutDebugEventsAndWording() throws IOException {
        EventType sized =
                new EventType(0, "unit", "n %d", MarkerFormat.parse("n %d").fields()).withUnits(Map.of("n", "ms"));
        String older = jar(
                "1.jar",
                classWith(
                        "",
                        "p.A",
                        marker("gone", "", EventLevel.INFO),
                        marker("worded", "id %d", EventLevel.INFO),
                        marker("fields", "a %d b %d c %d", EventLevel.INFO),
                        marker("quieter", "", EventLevel.INFO),
                        marker("debug", "a %d", EventLevel.DEBUG),
                        marker("unit", "n %d", EventLevel.INFO)));
        String newer = jar(
                "2.jar",
                classWith(
                        "",
                        "p.B",
                        marker("new", "x %b", EventLevel.ERROR),
                        marker("worded", "the id=%5d", EventLevel.INFO),
                        marker("fields", "b %s a %d d %f", EventLevel.INFO),
                        marker("quieter", "", EventLevel.DEBUG),
                        marker("debug", "a %s", EventLevel.DEBUG),
                        marker("debug2", "", EventLevel.DEBUG),
                        ListedEvent.marker(sized)));

        assertThat(run("--diff", older, newer)).isEqualTo(new Result(0, """
                - gone ()
                + new (bool x)
                ~ fields
                    type of b: int64 -> string
                    field c removed (int64)
                    field d added (float64)
                    order of fields: a, b -> b, a
                ~ quieter
                    level: info -> debug
                ~ unit
                    unit of n: none -> ms
                1 added, 1 removed, 3 changed
                """, ""));
        assertThat(run("--diff", "--check", older, newer).status()).isEqualTo(1);
        assertThat(run("--diff", "--check", "--format=json", older, older))
                .isEqualTo(new Result(0, "{\"added\":[],\"removed\":[],\"changed\":[]}\n", ""));
        assertThat(run("--diff", older).status()).isEqualTo(2);
    }

    @Test
    void aResultIsListedComparedAndPartOfAConflict() throws IOException {
        String older = jar("1.jar", classWith("", "p.A", withResult("status %d route %s")));
        String newer = jar("2.jar", classWith("", "p.A", withResult("status %s ok %b")));
        String open = jar(
                "3.jar",
                classWith(
                        "",
                        "p.A",
                        marker("http", "path %s", EventLevel.INFO).withUnknown(Set.of(ListedEvent.Aspect.RESULT))));

        assertThat(run(older).out()).startsWith("""
                http  marker, info
                  format        path %s
                  fields        string path
                  result type   status %d route %s
                  result        int64? status, string route
                """);
        assertThat(run("--format=json", newer).out().replace('"', '\''))
                .contains("'result_format':'status %s ok %b','result_record':null,'result_fields':["
                        + "{'name':'status','type':'string','unit':null},{'name':'ok','type':'bool?','unit':null}]");
        assertThat(run("--diff", older, newer).out()).isEqualTo("""
                ~ http
                    type of status: int64? -> string
                    result field route removed (string)
                    result field ok added (bool?)
                0 added, 0 removed, 1 changed
                """);
        assertThat(run(older, newer).out())
                .contains("  (string path) -> (string status, bool? ok)  " + newer, "1 conflict");
        assertThat(run(older, open).out()).contains("not constant  result").endsWith("2 events\n");
    }

    @Test
    void whatCannotBeReadIsNamedAndTheRestIsShown() throws IOException {
        Map<String, byte[]> entries = classWith("", "p.A", marker("kept", "", EventLevel.INFO));
        byte[] list = entries.get(ListFiles.listOf("p.A"));
        byte[] deep = zip(entries);
        entries.put("cut.jar", Arrays.copyOf(deep, 100));
        for (int depth = 0; depth < 4; depth++) {
            deep = zip(Map.of("in.jar", deep));
        }
        entries.put("deep.jar", deep);
        entries.put("text.jar", list);
        entries.put(ListFiles.listOf("Cut"), Arrays.copyOf(list, list.length - 10));
        entries.put(ListFiles.listOf("Future"), "version=2".getBytes(UTF_8));
        entries.put(ListFiles.listOf("Huge"), new byte[ListReader.MAX_BYTES + 1]);

        Result result = run(jar("app.jar", entries));

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.out()).contains("kept").endsWith("1 event\n");
        assertThat(result.err())
                .contains(
                        "!/cut.jar",
                        "only 4 deep",
                        "text.jar: it is not a jar",
                        "Cut.events: the list is damaged: it is cut short",
                        "has version 2",
                        "larger than 16 MiB");
    }

    @Test
    void whatIsNoJarFailsAndAJarWithoutEventsSaysSo() throws IOException {
        Result missing = run(directory.resolve("missing.jar").toString());
        Result text = run(Files.writeString(directory.resolve("notes"), "text").toString());
        Result plain = run(jar("plain.jar", Map.of("A.class", new byte[1])));

        assertThat(List.of(missing.status(), text.status(), plain.status())).containsExactly(1, 1, 0);
        assertThat(missing.err()).contains("missing.jar: there is no such file");
        assertThat(text.err()).contains("notes: it is not a jar");
        assertThat(plain.err()).contains("plain.jar has no event list");
    }

    private static ListedEvent marker(String name, String format, EventLevel level) {
        return ListedEvent.marker(
                new EventType(0, name, format, MarkerFormat.parse(format).fields(), level, ""));
    }

    private static ListedEvent withResult(String format) {
        List<Field> fields = MarkerFormat.parse("path %s").fields();
        SpanResult result = SpanResult.of(format, MarkerFormat.parse(format).fields(), fields);
        return ListedEvent.marker(new EventType(0, "http", "path %s", fields, EventLevel.INFO, "", result));
    }

    private static Map<String, byte[]> classWith(String prefix, String className, ListedEvent... events) {
        var definitions = Arrays.stream(events)
                .map(event -> new ClassList.Definition(event, 1))
                .toList();
        ClassList list = new ClassList(className, "X.java", definitions, List.of(), Map.of(), Set.of());
        return new TreeMap<>(Map.of(
                prefix + ListFiles.listOf(className),
                ListWriter.bytesOf(list),
                prefix + ListFiles.classFileOf(className),
                new byte[1]));
    }

    private String jar(String name, Map<String, byte[]> entries) throws IOException {
        return Files.write(directory.resolve(name), zip(entries)).toString();
    }

    private static byte[] zip(Map<String, byte[]> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private static Result run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        List<String> words = new ArrayList<>(List.of("list"));
        words.addAll(List.of(arguments));
        int status = Main.run(Terminal.of(out, err), words.toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
