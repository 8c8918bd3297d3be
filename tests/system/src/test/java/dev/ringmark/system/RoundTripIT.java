package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** Random formats and values come back from both readers as the specification says. */
class RoundTripIT {
    record RandomMarker(List<RandomFields.Sample> fields, String assignment, String separator, boolean boxed) {
        Call call(String name) {
            String format = IntStream.range(0, fields.size())
                    .mapToObj(i -> "f" + i + assignment + fields.get(i).conversion())
                    .collect(Collectors.joining(separator));
            return new Call(
                    name,
                    format,
                    fields.stream().map(RandomFields.Sample::argument).toList(),
                    boxed);
        }
    }

    /** Each try starts processes, so it holds many markers, and a failure names its own instead of shrinking. */
    @Property(tries = 2, seed = "20261225", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void valuesComeBack(@ForAll("markers") List<RandomMarker> markers) throws Exception {
        try (Sandbox sandbox = new Sandbox()) {
            List<Call> calls = IntStream.range(0, markers.size())
                    .mapToObj(i -> markers.get(i).call("random:" + i))
                    .toList();
            Path file = sandbox.directory().resolve("calls");
            Call.save(calls, file);

            sandbox.java(Call.class, file).recorded().run().assertClean();

            Trace trace = sandbox.read();
            assertThat(trace.names()).isEqualTo(calls.stream().map(Call::name).toList());
            for (int i = 0; i < markers.size(); i++) {
                assertFields(trace.events().get(i), markers.get(i).fields(), calls.get(i));
            }
        }
    }

    @Provide
    Arbitrary<List<RandomMarker>> markers() {
        // Markers of up to four fields take another path than wider ones.
        Arbitrary<List<RandomFields.Sample>> fields = Arbitraries.of(0, 1, 2, 3, 3, 4, 4, 5, 9, 16)
                .flatMap(RandomFields.any().list()::ofSize);
        return Combinators.combine(
                        fields,
                        Arbitraries.of(" ", "=", ": "),
                        Arbitraries.of(" ", ", ", " ## "),
                        Arbitraries.of(true, false))
                .as(RandomMarker::new)
                .list()
                .ofSize(500);
    }

    private static void assertFields(Event event, List<RandomFields.Sample> samples, Call call) {
        assertThat(event.fields().keySet())
                .as("%s", call)
                .containsExactlyElementsOf(IntStream.range(0, samples.size())
                        .mapToObj(i -> "f" + i)
                        .toList());
        for (int i = 0; i < samples.size(); i++) {
            Object expected = samples.get(i).expected();
            Object actual = event.values().get(i);
            if (expected instanceof Float && actual instanceof Double digits) {
                actual = digits.floatValue();
            }
            assertThat(actual).as("field %d of %s", i, call).isEqualTo(expected);
        }
    }
}
