package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each {@link Shape} of format, from the call to the readers. */
class FormatShapesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @TestFactory
    Stream<DynamicTest> everyShapeIsStoredAndShownAsSpecified() throws Exception {
        sandbox.java(Shape.class).recorded().run().assertClean();

        Trace trace = sandbox.read();
        List<String> lines = sandbox.ringmark("print", sandbox.output())
                .run()
                .assertSilent()
                .output()
                .lines()
                .toList();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(Shape.ALL.size()));
        return IntStream.range(0, Shape.ALL.size()).mapToObj(index -> {
            Shape shape = Shape.ALL.get(index);
            String name = Shape.markerName(index);
            return dynamicTest(name + " " + shape.format(), () -> {
                String json =
                        new ObjectMapper().writeValueAsString(trace.only(name).fields());
                assertThat(json.replace('"', '\'')).isEqualTo(shape.json());
                assertThat(lines.get(index).strip()).endsWith((name + " " + shape.text()).strip());
            });
        });
    }
}
