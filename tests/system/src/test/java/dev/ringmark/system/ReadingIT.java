package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Sandbox;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Reads traces with the packaged tools: selections, large files, and metadata that asks for too much. */
class ReadingIT {
    private static final String START = """
            /* CTF 1.8 */
            typealias integer { size = 8; } := u8;
            trace { major = 1; minor = 8; byte_order = le; };
            """;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Apart from the sandbox, which reads its traces as Ringmark's. */
    @TempDir
    Path foreign;

    @Test
    void selectsAndExplainsWhatSelectsNothing() throws Exception {
        sandbox.java(Orders.class)
                .recordingItself()
                .env("RINGMARK_SERVICE", "shop")
                .run()
                .assertClean();
        List<String> all = print().assertSilent().output().lines().toList();
        assertThat(all).hasSize(12);

        assertThat(print("--from", timeOf(all.get(2)), "--to", timeOf(all.get(4)))
                        .output()
                        .lines())
                .isEqualTo(all.subList(2, 5));
        assertThat(print("--to", timeOf(all.get(11)).substring(0, "2026-12-25".length()))
                        .output()
                        .lines())
                .isEqualTo(all);
        assertThat(print("--from", "-0s").output().lines()).isEqualTo(all.subList(11, 12));
        assertThat(print("--filter", "table == \"t1\"", "--service", "sh*")
                        .assertSilent()
                        .output()
                        .lines())
                .as("a span's end goes with its beginning")
                .containsExactly(all.get(3), all.get(5));
        assertThat(print("--thread", "writer-1", "-x", "db:*", "--format", "csv")
                        .assertSilent()
                        .output()
                        .lines())
                .satisfiesExactly(
                        header -> assertThat(header).endsWith(",stack,qty"),
                        row -> assertThat(row).contains("\"writer-1\"").endsWith(",1"));
        assertThat(print("-e", "shop:ordr").assertStatus(0).errors().get(0)).contains("nearest: shop:order");
        assertThat(print("--filter", "qyt > 1").errors().get(0))
                .contains("no selected event has a field qyt; nearest: qty");
        assertThat(print("--to", "2001-01-01").onlyMessage()).contains("the traces run from " + timeOf(all.get(0)));
        assertThat(print("--from", "+2s", "--to", "+1s").assertStatus(2).onlyMessage())
                .contains("is after --to +1s");
        assertThat(print("--filter", "qty >").assertStatus(2).onlyMessage()).contains("filter");

        Command cut =
                sandbox.tool("export", "--filter", "table == \"t1\"", "-o", "cut.ctf", "--force", sandbox.output());
        cut.run().assertStatus(0);
        assertThat(sandbox.tool("print", "cut.ctf")
                        .run()
                        .assertSilent()
                        .output()
                        .lines())
                .containsExactly(all.get(3), all.get(5));
        assertThat(cut.run().assertStatus(1).onlyMessage()).contains("name a new directory");
        assertThat(sandbox.tool(
                                "sql",
                                "--thread",
                                "writer-2,writer-3",
                                "--format=json",
                                sandbox.output(),
                                "SELECT sum(qty) AS n FROM shop_order")
                        .run()
                        .assertSilent()
                        .output())
                .isEqualTo("{\"n\":5}\n");

        Exit stats = sandbox.tool("stats", "--by", "table", "--hgrm", "plots", "--histogram", sandbox.output())
                .run();
        assertThat(stats.assertStatus(0).output()).contains("Slowest spans", "db:query table=\"t3\"");
        assertThat(sandbox.directory().resolve("plots/db_query_table=t3.hgrm"))
                .content()
                .contains("Total count");
    }

    @Test
    void mapsAFileOfThreeGibibytesUnderASmallHeap() throws Exception {
        Files.writeString(
                foreign.resolve("metadata"),
                START + "event { name = e; fields := struct { u8 v; u8 rest[32767]; }; };");
        try (RandomAccessFile sparse =
                new RandomAccessFile(foreign.resolve("stream").toFile(), "rw")) {
            sparse.setLength(3L << 30);
            sparse.seek((3L << 30) - 32_768);
            sparse.write(7);
        }
        Path classes = sandbox.directory().resolve("classes.log");

        Exit exit = sandbox.tool("stats", "--format", "json", foreign)
                .jvm("-Xmx32m", "-Xlog:class+load:file=" + classes)
                .run();

        assertThat(exit.assertSilent().output()).startsWith("{\"events\":98304,");
        assertThat(classes).content().contains("net.openhft.chronicle.bytes.MappedFile");
    }

    @Test
    void refusesMetadataPastALimitBeforeTheHeapRunsOut() throws Exception {
        String wide = "typedef struct { " + repeated("u8 f%d;", 4000) + " } wide;";
        assertRefused(" ".repeat(40 << 20), "larger than the limit of 3");
        assertRefused(
                repeated("event { name = e; id = %d; };", 700_000), "more events, fields and labels than the limit");
        assertRefused(wide + repeated("event { name = e; id = %d; fields := wide; };", 10_000), "than the limit of 2");
        assertRefused(
                wide + "stream { event.context := wide; };" + repeated("event { name = e; id = %d; };", 10_000),
                "than the limit of 2");
        assertRefused("env { " + repeated("k%d = 1;", 2_000_000) + " };", "than the limit of 2");
        assertRefused("enum e : u8 { " + repeated("l%d,", 100_000) + " };", "more labels than the limit of 65536");
        assertRefused("event { name = \"" + "x".repeat(20 << 20) + "\"; };", "a string is longer than the limit");
    }

    private void assertRefused(String rest, String message) throws Exception {
        Files.writeString(foreign.resolve("metadata"), START + rest);

        Exit exit = sandbox.tool("stats", foreign).jvm("-Xmx256m").run();

        assertThat(exit.assertStatus(1).onlyMessage())
                .contains(foreign.resolve("metadata").toString(), message);
    }

    private static String repeated(String template, int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(template.replace("%d", Integer.toString(i)));
        }
        return text.toString();
    }

    private Exit print(String... options) throws Exception {
        return sandbox.tool(Stream.of(Stream.of("print"), Stream.of(options), Stream.of(sandbox.output()))
                        .flatMap(words -> words)
                        .toArray())
                .run();
    }

    private static String timeOf(String line) {
        return line.substring(0, line.indexOf(' '));
    }

    static final class Orders {
        private static final Marker ORDER = Marker.define("shop:order", "qty %d");
        private static final Marker QUERY = Marker.define("db:query", "table %s");

        public static void main(String[] args) throws InterruptedException {
            for (int i = 0; i < 4; i++) {
                int number = i;
                Thread thread = new Thread(
                        () -> {
                            try (Span span = QUERY.span("t" + number)) {
                                ORDER.mark(number);
                            }
                        },
                        "writer-" + number);
                thread.start();
                thread.join();
            }
        }
    }
}
