package dev.ringmark.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.decoder.EventBatch;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TraceCut;
import dev.ringmark.decoder.TraceException;
import dev.ringmark.system.support.Babeltrace;
import dev.ringmark.system.support.Babeltrace.Reading;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.RandomCtf2;
import dev.ringmark.system.support.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads CTF 2 that the test makes up, and that Babeltrace makes of a Ringmark trace. */
class Ctf2IT {
    private static final int SEEDS = Integer.getInteger("ringmark.test.ctf2Seeds", 40);
    private static final Path RELEASED = Product.CHECKOUT.resolve("tests/released/1.0.0/traces");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @TempDir
    Path root;

    @Test
    void randomLayoutsAndTheirCutsReadAsTheyWereWritten() throws Exception {
        for (Map.Entry<Path, Reading> trace : randomTracesAndCuts(true).entrySet()) {
            Babeltrace.readWithRingmark(trace.getKey(), new Selection()).assertSameAs(trace.getValue(), trace.getKey());
        }
    }

    @Test
    void babeltraceReadsThemAlike() throws Exception {
        Babeltrace.assumeCtf2(sandbox);
        Map<Path, Reading> written = randomTracesAndCuts(false);

        Iterator<Reading> theirs =
                Babeltrace.readCtf2(sandbox, List.copyOf(written.keySet())).iterator();

        written.forEach((trace, reading) -> reading.assertSameAs(theirs.next(), trace));
    }

    @Test
    void aBatchGivesWhatItsCursorDid() throws Exception {
        List<Path> traces = new ArrayList<>(List.of(RELEASED));
        for (int seed = 0; seed < SEEDS; seed++) {
            traces.add(root.resolve("seed-" + seed));
            RandomCtf2.write(seed, true, traces.get(seed + 1));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        try (EventCursor cursor = open(traces.toArray(Path[]::new))) {
            EventBatch batch = new EventBatch(cursor);
            TextPrinter printer = new TextPrinter(batch.cursor(), out);
            while (batch.fill()) {
                printer.printUpTo(Long.MAX_VALUE);
            }
        }

        assertThat(out.toString(UTF_8))
                .contains("failed: ", "event 3")
                .isEqualTo(text(new Selection(), traces.toArray(Path[]::new)));
    }

    @Test
    void theCommandsTakeItBesideCtf18() throws Exception {
        Path trace = root.resolve("random");
        int events = RandomCtf2.write(1, true, trace).events().size();

        String rows = sandbox.tool(
                        "sql",
                        "--format",
                        "csv",
                        "SELECT count(*) FROM events WHERE name LIKE 'event %'",
                        trace,
                        RELEASED)
                .run()
                .assertStatus(0)
                .output();
        sandbox.tool("export", "--format", "parquet", "-o", root.resolve("parquet"), trace)
                .run()
                .assertStatus(0);

        assertThat(rows.lines()).last().isEqualTo(String.valueOf(events));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8", "2"})
    void aConversionOfARingmarkTraceReadsLikeItsSource(String version) throws Exception {
        Path source = lastChunk();
        Path converted = root.resolve("converted");
        String parameters = "path=\"" + converted + '"';
        if (version.equals("2")) {
            Babeltrace.assumeCtf2(sandbox);
            sandbox.command(
                            Babeltrace.CTF2_COMMAND,
                            source,
                            "-c",
                            "sink.ctf.fs",
                            "-p",
                            parameters + ",ctf-version=\"2\"")
                    .run()
                    .assertStatus(0);
        } else {
            Needs.outsideReader("babeltrace2");
            String oldVersion =
                    sandbox.command("babeltrace2", "--version").run().output().contains(" 2.0.")
                            ? ""
                            : ",ctf-version=\"1\"";
            sandbox.command("babeltrace2", source, "-c", "sink.ctf.fs", "-p", parameters + oldVersion)
                    .run()
                    .assertStatus(0);
        }

        assertThat(text(new Selection(), converted))
                .contains("failed: ", "-- lost", "null")
                .isEqualTo(text(new Selection(), source));
        assertThat(text(new Selection(), converted, source)).isEqualTo(text(new Selection(), source));
        if (version.equals("2")) {
            // It leaves out the events that name their thread.
            assertThat(text(new Selection(), cut(converted, queries())))
                    .contains("main db:query")
                    .isEqualTo(text(queries(), source));
        }
    }

    private static Selection queries() {
        return new Selection().named("db:query"::equals);
    }

    private static Path lastChunk() throws IOException {
        try (Stream<Path> files = Files.walk(RELEASED)) {
            return files.filter(file -> file.endsWith("chunk-000002"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static String text(Selection selection, Path... traces) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (EventCursor cursor = open(traces)) {
            cursor.select(selection);
            TextPrinter.print(cursor, out);
        }
        return out.toString(UTF_8);
    }

    private Map<Path, Reading> randomTracesAndCuts(boolean beyondBabeltrace) throws Exception {
        Map<Path, Reading> written = new LinkedHashMap<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Path trace = root.resolve("seed-" + seed);
            Reading all = RandomCtf2.write(seed, beyondBabeltrace, trace);
            written.put(trace, all);
            List<String> kept = all.events().stream()
                    .filter(line -> !line.contains("\"event 0\""))
                    .toList();
            written.put(
                    cut(trace, new Selection().named(name -> !name.equals("event 0"))),
                    new Reading(kept, all.lost(), 0));
        }
        return written;
    }

    private Path cut(Path trace, Selection selection) throws Exception {
        Path cut = Files.createDirectory(root.resolve(trace.getFileName() + "-cut"));
        try (EventCursor cursor = open(trace)) {
            cursor.select(selection);
            TraceCut.write(cursor, cut);
        }
        return cut;
    }

    private static EventCursor open(Path... traces) throws TraceException {
        return EventCursor.open(List.of(traces), damage -> {
            throw new AssertionError(damage.message());
        });
    }
}
