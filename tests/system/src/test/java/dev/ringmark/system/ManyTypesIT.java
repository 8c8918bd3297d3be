package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.system.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A trace declares the types that are used, briefly enough for as many as a service may have. */
class ManyTypesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aTypeIsDeclaredOnceItIsUsedAndOnlyAsItIsUsed() throws Exception {
        sandbox.java(Idle.class).recorded().run().assertClean();

        assertThat(sandbox.read().names()).containsExactly("test:7", "test:8", "test:8");
        assertThat(Files.readAllLines(
                        DaemonRig.find(sandbox.output(), "metadata").get(0)))
                .filteredOn(line -> line.startsWith("event{"))
                .as("an instant, a beginning and an end, each also with its thread's name")
                .hasSize(6);
    }

    static final class Idle {
        public static void main(String[] args) {
            List<Marker> markers = IntStream.range(0, 500)
                    .mapToObj(i -> Marker.define("test:" + i, "n %d"))
                    .toList();
            markers.get(7).mark(1);
            markers.get(8).span(1).close();
        }
    }

    @Test
    void theMostSpanTypesFitARelayAndCanBeRead() throws Exception {
        TraceMetadata metadata = new TraceMetadata(
                UUID.randomUUID(), new TraceOrigin("one", "test", "", "host", 1, UUID.randomUUID(), 0));
        String format = "id %d path %s";
        for (int i = 0; i < EventType.MAX_TYPES; i++) {
            metadata.declareSpans(RecordedType.plain(new EventType(
                    EventType.idOf(i),
                    "com.shop.Cart::method" + i,
                    format,
                    MarkerFormat.parse(format).fields())));
        }
        Path file = Files.writeString(Files.createDirectory(sandbox.output()).resolve("metadata"), metadata.text());

        try {
            assertThat(Files.size(file) / EventType.MAX_TYPES).isLessThan(1100);
            sandbox.ringmark("stats", sandbox.output()).run().assertSilent();
        } finally {
            // The other readers would take minutes.
            Files.delete(file);
        }
    }
}
