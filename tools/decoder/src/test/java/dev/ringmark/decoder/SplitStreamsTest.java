package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitStreamsTest {
    @TempDir
    Path root;

    @Test
    void countsLossesAcrossFilesAndDirectoriesInTheOrderOfTime() throws Exception {
        LttngTrace.append(LttngTrace.create(root.resolve("z")).resolve("chan_9"), 0, 2, 10, 11);
        LttngTrace.append(root.resolve("z/chan_10"), 1, 250, 20);
        LttngTrace.append(LttngTrace.create(root.resolve("a")).resolve("chan_0"), 4, 4, 30);

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.times()).containsExactly(10L, 11L, 20L, 30L);
        assertThat(decoded.losses())
                .containsExactly(
                        new Loss(2, 0, "discarded", 10, 12, false),
                        new Loss(248, 0, "discarded", 12, 21, false),
                        new Loss(10, 2, "discarded", 21, 31, false));
        assertThat(Decoded.read(root.resolve("a")).losses())
                .as("of a later part alone")
                .isEmpty();
    }

    @Test
    void givesAPacketThatTwoSnapshotsHoldOnce() throws Exception {
        Path first = LttngTrace.create(root.resolve("snapshot-0")).resolve("chan_0");
        Path second = LttngTrace.create(root.resolve("snapshot-1")).resolve("chan_0");
        LttngTrace.append(first, 0, 0, 10);
        LttngTrace.append(first, 1, 0, 20, 21);
        LttngTrace.append(second, 1, 0, 20, 21);
        LttngTrace.append(second, 2, 0, 30);

        assertThat(Decoded.read(root).times()).containsExactly(10L, 20L, 21L, 30L);
    }

    @Test
    void takesProcessesThreadsAndOtherContextFromEventsAndPackets() throws Exception {
        LttngTrace.append(LttngTrace.create(root).resolve("chan_0"), 0, 0, 10, 11);
        FieldValue board = new FieldValue("board");
        FieldValue priority = new FieldValue("prio");
        List<String> seen = new ArrayList<>();

        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> seen.add(damage.message()))) {
            while (cursor.next()) {
                board.read(cursor);
                priority.read(cursor);
                TracedProcess process = cursor.process();
                seen.add("%s %s[%d] %s#%d cpu %d, %d, %d"
                        .formatted(
                                process.host(),
                                process.service(),
                                process.pid(),
                                cursor.threadName(),
                                cursor.threadId(),
                                cursor.cpu(),
                                board.integer(),
                                priority.integer()));
            }
            assertThat(cursor.definitions().get(0).context())
                    .map(EventDefinition.Field::name)
                    .containsExactly("board", "prio");
        }

        assertThat(seen).containsExactly("host ak[10] ak#7 cpu 3, 42, 20", "host al[11] al#7 cpu 3, 42, 20");
    }
}
