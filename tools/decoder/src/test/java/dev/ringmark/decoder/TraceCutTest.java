package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.format.LossCause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceCutTest {
    @TempDir
    Path source;

    @TempDir
    Path target;

    @Test
    void namesThreadsAgainAndBridgesLongGaps() throws Exception {
        long second = 1_000_000_000L;
        for (int number = 1; number <= 2; number++) {
            TestTrace chunk = TestTrace.chunk(source, number, "v %ld");
            long startNs = 100 * second * number;
            TestTrace.Packet packet = chunk.packet(startNs);
            for (long i = 0; i < 40; i++) {
                long value = i;
                String name = i < 2 ? "thread-" + i : i == 21 ? "renamed" : null;
                packet.event(0, startNs + i * second, (int) i % 2, name, fields -> fields.putLong(value));
            }
            chunk.append("ring-0", packet.bytes());
            chunk.lossTotal(LossCause.RINGS_FULL, startNs, 1000L * number);
            chunk.lossTotal(LossCause.RINGS_FULL, startNs + 5, 1000L * number + 3);
        }

        Decoded cut = assertCutEquals(new Selection().where("v == 3 || v == 4 || v == 15 || v > 36"));

        assertThat(cut.events()).hasSize(12);
        assertThat(cut.losses()).hasSize(2);
        assertThat(Files.readString(target.resolve("chunk-000001/metadata")))
                .isNotEqualTo(Files.readString(target.resolve("chunk-000002/metadata")));
    }

    @Test
    void realignsEventsAndJoinsTheFilesOfAStream() throws Exception {
        LttngTrace.create(source);
        LttngTrace.append(source.resolve("chan_0"), 0, 0, 10, 11, 12, 200, 400, 601, 602);
        LttngTrace.append(source.resolve("chan_1"), 1, 0, 700);
        LttngTrace.append(source.resolve("chan_1"), 4, 6, 801, 802, 803);

        Decoded cut = assertCutEquals(new Selection().ofProcesses(process -> process.pid() == 11));

        assertThat(cut.times()).containsExactly(11L, 601L, 801L, 803L);
        assertThat(cut.losses()).containsExactly(new Loss(6, 2, "discarded", 701, 804, false));
    }

    @Test
    void aCutOfNothingIsATrace() throws Exception {
        LttngTrace.append(LttngTrace.create(source).resolve("chan_0"), 0, 0, 10);

        assertThat(assertCutEquals(new Selection().named(name -> false)).events())
                .isEmpty();
    }

    @Test
    void refusesToWriteAWrongTime() throws Exception {
        Files.writeString(source.resolve("metadata"), """
                /* CTF 1.8 */
                trace { major = 1; minor = 8; byte_order = le; };
                stream { event.header := struct { integer { size = 8; } timestamp; }; };
                event { name = e; };
                """);
        Files.write(source.resolve("stream"), new byte[] {100, (byte) 200, 44});

        assertThatThrownBy(() -> assertCutEquals(new Selection().between(300, 300)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("its time stamps are too short");
    }

    private Decoded assertCutEquals(Selection selection) throws Exception {
        Decoded selected = Decoded.select(selection, source);
        try (EventCursor cursor = EventCursor.open(List.of(source), damage -> {})) {
            cursor.select(selection);
            assertThat(TraceCut.write(cursor, target))
                    .isEqualTo(selected.events().size());
        }
        Decoded cut = Decoded.read(target);
        assertThat(cut).isEqualTo(selected);
        return cut;
    }
}
