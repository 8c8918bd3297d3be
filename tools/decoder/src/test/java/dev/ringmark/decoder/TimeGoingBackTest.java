package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another tracer's stream in which time goes back, as when a device restarts. */
class TimeGoingBackTest {
    @TempDir
    Path source;

    @TempDir
    Path target;

    @ParameterizedTest
    @ValueSource(strings = {"lttng-ust", "barectf"})
    void aRestartBetweenPacketsIsNamedAndCostsNoEvent(String tracer) throws Exception {
        Path metadata = LttngTrace.create(source).resolve("metadata");
        Files.writeString(metadata, Files.readString(metadata).replace("lttng-ust", tracer));
        Path stream = source.resolve("chan_0");
        LttngTrace.append(stream, 0, 0, 100, 110);
        LttngTrace.append(stream, 1, 3, 200, 210);
        LttngTrace.append(stream, 2, 3, 300);
        LttngTrace.append(stream, 0, 0, 10, 20);
        LttngTrace.append(stream, 1, 0, 105, 150);

        Decoded all = Decoded.read(source);

        assertThat(all.times()).containsExactly(100L, 110L, 200L, 210L, 300L, 10L, 20L, 105L, 150L);
        assertThat(all.losses()).containsExactly(new Loss(3, 0, "discarded", 111, 211, false));
        assertThat(all.damage())
                .map(Damage::problem)
                .containsExactly("the time goes back by 290 ns, so events are out of order");
        assertEveryRangeAndTheCutAgreeWith(all);
    }

    @Test
    void aStepInsideAPacketIsNamedAndCostsNoEvent() throws Exception {
        Files.writeString(source.resolve("metadata"), """
                /* CTF 1.8 */
                trace { major = 1; minor = 8; byte_order = be; };
                stream { event.header := struct { integer { size = 64; } timestamp; }; };
                event { name = e; };
                """);
        ByteBuffer events = ByteBuffer.allocate(5 * Long.BYTES);
        List.of(100L, 300L, 10L, 105L, 150L).forEach(events::putLong);
        Path stream = Files.write(source.resolve("stream"), events.array());

        Decoded all = Decoded.read(source);

        assertThat(all.times()).containsExactly(100L, 300L, 10L, 105L, 150L);
        assertThat(all.damage())
                .containsExactly(new Damage(stream, 16, "the time goes back by 290 ns, so events are out of order"));
        assertEveryRangeAndTheCutAgreeWith(all);
    }

    private void assertEveryRangeAndTheCutAgreeWith(Decoded all) throws Exception {
        for (long from : all.times()) {
            for (long to : all.times().stream().filter(time -> time >= from).toList()) {
                assertThat(Decoded.select(new Selection().between(from, to), source)
                                .times())
                        .as("from %d to %d", from, to)
                        .isEqualTo(all.times().stream()
                                .filter(time -> time >= from && time <= to)
                                .toList());
            }
        }
        try (EventCursor cursor = EventCursor.open(List.of(source), named -> {})) {
            assertThat(cursor.timeRange()).isEqualTo(new TimeRange(10, 300));
            TraceCut.write(cursor, target);
        }
        assertThat(Decoded.read(target).events()).isEqualTo(all.events());
    }
}
