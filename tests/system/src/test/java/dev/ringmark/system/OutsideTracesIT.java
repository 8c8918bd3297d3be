package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TraceCut;
import dev.ringmark.system.support.Babeltrace;
import dev.ringmark.system.support.Babeltrace.Reading;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the test traces of the Babeltrace project, which are not part of this one. */
class OutsideTracesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @TempDir
    Path cuts;

    private final Map<Path, Integer> counts = new LinkedHashMap<>();

    private void listTraces(String version) throws IOException {
        String property = "ringmark.test." + version + "Traces";
        Path folder = Product.CHECKOUT.resolve(System.getProperty(property, "../shared/" + version + "-traces"));
        Path list = folder.resolve("expected.tsv");
        assumeTrue(Files.exists(list), "there are no outside traces; set " + property + " to their folder");
        Files.readAllLines(list).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .forEach(row -> counts.put(folder.resolve(row[0]), Integer.valueOf(row[1])));
        assertThat(counts).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ctf", "ctf2"})
    void everyValueMatchesBabeltrace(String version) throws Exception {
        listTraces(version);
        Iterator<Reading> expected =
                readWithBabeltrace(version, List.copyOf(counts.keySet())).iterator();

        for (Map.Entry<Path, Integer> trace : counts.entrySet()) {
            Reading ours = Babeltrace.readWithRingmark(trace.getKey(), new Selection());

            assertThat(ours.events().size())
                    .as("the events of %s", trace.getKey())
                    .isEqualTo(trace.getValue());
            ours.assertSameAs(expected.next(), trace.getKey());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ctf", "ctf2"})
    void babeltraceReadsInACutWhatWasSelected(String version) throws Exception {
        listTraces(version);
        Map<Path, Reading> selected = new LinkedHashMap<>();
        for (Path trace : counts.keySet()) {
            Path cut = Files.createDirectory(cuts.resolve(trace.getFileName()));
            try (EventCursor cursor = EventCursor.open(List.of(trace), damage -> {})) {
                cursor.select(everySeventh());
                TraceCut.write(cursor, cut);
            }
            selected.put(cut, Babeltrace.readWithRingmark(trace, everySeventh()));
        }

        Iterator<Reading> inCuts =
                readWithBabeltrace(version, List.copyOf(selected.keySet())).iterator();

        selected.forEach((cut, reading) -> reading.assertSameAs(inCuts.next(), cut));
    }

    /** Needs no Babeltrace 2.1. */
    @Test
    void ctf2HasTheExpectedNumbersOfEvents() throws Exception {
        listTraces("ctf2");

        for (Map.Entry<Path, Integer> trace : counts.entrySet()) {
            assertThat(Babeltrace.readWithRingmark(trace.getKey(), new Selection())
                            .events()
                            .size())
                    .as("the events of %s", trace.getKey())
                    .isEqualTo(trace.getValue());
        }
    }

    private List<Reading> readWithBabeltrace(String version, List<Path> traces) throws Exception {
        return version.equals("ctf2") ? Babeltrace.readCtf2(sandbox, traces) : Babeltrace.read(sandbox, traces);
    }

    private static Selection everySeventh() {
        AtomicLong seen = new AtomicLong();
        return new Selection().ofThreads((id, name) -> seen.getAndIncrement() % 7 == 0);
    }
}
