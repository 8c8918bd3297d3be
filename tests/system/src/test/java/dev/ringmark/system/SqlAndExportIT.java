package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.Tracepoint;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged {@code sql} and {@code export}, on real recordings. */
class SqlAndExportIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    @Slow
    void theExamplesOfTheManualRunWithoutAWarning() throws Exception {
        sandbox.tool("demo", "-o", "traces").run().assertStatus(0);
        Path temporary = Files.createDirectory(sandbox.directory().resolve("temporary [it's]"));
        List<String> commands = new ArrayList<>();
        for (String page : List.of("sql.md", "exporting.md")) {
            commands.addAll(Manual.commands("docs/" + page));
        }
        List<String> queries = Manual.samples("docs/sql.md", "sql").stream()
                .map(Manual.Sample::text)
                .toList();
        assertThat(commands).hasSizeGreaterThan(5).allMatch(command -> command.startsWith("ringmark "));
        assertThat(queries).hasSizeGreaterThan(2);

        for (String command : commands) {
            Exit exit = sandbox.ringmark()
                    .inScript("\"$@\"" + command.substring("ringmark".length()))
                    .env("TMPDIR", temporary)
                    .run()
                    .assertStatus(0);
            if (command.startsWith("ringmark export")) {
                assertThat(exit.onlyMessage()).startsWith("ringmark: wrote ");
                assertThat(sandbox.directory().resolve(command.replaceAll(".* ", "")))
                        .exists();
            } else {
                assertThat(exit.assertSilent().output().lines()).as(command).hasSizeGreaterThan(1);
            }
        }
        String separated = String.join("; SELECT 'next' AS \"--\";", queries);
        Exit all = sandbox.tool("sql", "traces", "-").start().input(separated).awaitExit();
        assertThat(all.assertSilent().output().split("--\nnext\n", -1))
                .hasSameSizeAs(queries)
                .allSatisfy(result -> assertThat(result.lines()).hasSizeGreaterThan(2));
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aRecordsComponentsHaveTheirTypes() throws Exception {
        sandbox.java(Typed.class).recordingItself().run().assertClean();

        String sql = "SELECT id, moment, took, data, ratios, part FROM typed; SELECT typeof(COLUMNS(*))"
                + " FROM (SELECT id, moment, took, data, ratios, part FROM typed LIMIT 1)";
        String json = sandbox.tool("sql", sandbox.output(), "--format=json", sql)
                .run()
                .assertSilent()
                .output();

        assertThat(json.replace('"', '\'').lines())
                .containsExactly(
                        "{'id':'ffffffff-ffff-ffff-0000-000000000001','moment':'1969-12-31T23:59:59.000000001Z',"
                                + "'took':-1500000000,'data':'00ff','ratios':[0.5,'NaN'],'part':{'took':7,"
                                + "'moment':'1970-01-01 00:00:01.000000002','data':'80','ok':true}}",
                        "{'id':null,'moment':'2262-04-11T23:47:16.854775806Z','took':9223372036854775807,'data':null,"
                                + "'ratios':[],'part':null}",
                        "{'id':'UUID','moment':'TIMESTAMP_NS','took':'BIGINT','data':'BLOB','ratios':'FLOAT[]',"
                                + "'part':'STRUCT(took BIGINT, moment TIMESTAMP_NS, \\'data\\' VARCHAR, ok BOOLEAN)'}");
    }

    @Test
    @Slow
    void aTraceLargerThanTheHeapIsQueriedAndOtherCommandsLeaveDuckDbAlone() throws Exception {
        sandbox.java(Bulky.class).recorded("--when-full", "block:1m").run().assertClean();

        Exit query = sandbox.tool("sql", sandbox.output(), "--format=csv", "SELECT sum(len(text)) AS n FROM bulky")
                .jvm("-Xmx96m")
                .run();
        Exit stats =
                sandbox.tool("stats", sandbox.output()).jvm("-Xlog:class+load").run();

        assertThat(query.assertSilent().output()).isEqualTo("\"n\"\n" + Bulky.EVENTS * Bulky.CHARS + "\n");
        assertThat(stats.output())
                .contains("dev.ringmark.cli.read.StatsCommand")
                .doesNotContain("org.duckdb");
    }

    @SuppressWarnings("ArrayRecordComponent")
    static final class Typed {
        record Part(Duration took, Instant moment, byte[] data, boolean ok) {}

        record All(UUID id, Instant moment, Duration took, byte[] data, float[] ratios, Part part) {}

        static final Tracepoint<All> TYPED = Tracepoint.define("typed", All.class);

        public static void main(String[] args) {
            TYPED.emit(new All(
                    new UUID(-1, 1),
                    Instant.ofEpochSecond(-1, 1),
                    Duration.ofMillis(-1500),
                    new byte[] {0, -1},
                    new float[] {0.5f, Float.NaN},
                    new Part(Duration.ofNanos(7), Instant.ofEpochSecond(1, 2), new byte[] {-128}, true)));
            TYPED.emit(new All(null, Instant.MAX, Duration.ofSeconds(Long.MAX_VALUE), null, new float[0], null));
        }
    }

    static final class Bulky {
        static final int EVENTS = 40_000;
        static final int CHARS = 4000;
        static final Marker BULKY = Marker.define("bulky", "text %s");

        public static void main(String[] args) {
            String text = "x".repeat(CHARS);
            for (int i = 0; i < EVENTS; i++) {
                BULKY.mark(text);
            }
        }
    }
}
