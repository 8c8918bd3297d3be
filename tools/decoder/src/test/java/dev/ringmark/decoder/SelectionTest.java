package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.TextLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    @TempDir
    Path root;

    @Test
    void anyRangeGivesWhatAFullScanHasInIt() throws Exception {
        Random random = new Random(1);
        long timeNs = 100;
        for (int number = 1; number <= 2; number++) {
            TestTrace chunk = TestTrace.chunk(root.resolve("ours"), number, "v %ld");
            Path theirs = LttngTrace.create(root.resolve("theirs")).resolve("chan_" + number);
            chunk.lossTotal(LossCause.RINGS_FULL, timeNs - 1, 100L * (number - 1));
            for (int packet = 1; packet <= 100; packet++) {
                long[] times = new long[1 + random.nextInt(500)];
                for (int i = 0; i < times.length; i++) {
                    timeNs += random.nextInt(2);
                    times[i] = timeNs;
                }
                chunk.append("ring-0", chunk.packetAt(times));
                chunk.lossTotal(LossCause.RINGS_FULL, timeNs, 100L * (number - 1) + packet);
                LttngTrace.append(theirs, 100 * (number - 1) + packet, packet / 10, times[0]);
            }
            timeNs += 2;
        }
        Decoded all = Decoded.read(root);

        for (int i = 0; i < 40; i++) {
            long fromNs = random.nextLong(timeNs + 200);
            long toNs = fromNs + random.nextInt(1000);
            Decoded part = Decoded.select(new Selection().between(fromNs, toNs), root);

            assertThat(part.times())
                    .isEqualTo(all.times().stream()
                            .filter(time -> time >= fromNs && time <= toNs)
                            .toList());
            assertThat(part.losses())
                    .isEqualTo(all.losses().stream()
                            .filter(loss -> loss.toNs() >= fromNs && loss.fromNs() <= toNs)
                            .toList());
        }
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            assertThat(cursor.timeRange()).isEqualTo(new TimeRange(all.times().get(0), timeNs - 2));
        }
    }

    @Test
    void findsATimeWithoutReadingWhatLiesBeforeOrAfter() throws Exception {
        TestTrace trace = new TestTrace(root, "v %ld");
        for (long packet = 0; packet < 100; packet++) {
            trace.append(
                    "ring-0",
                    trace.packetAt(
                            LongStream.range(packet * 3000, (packet + 1) * 3000).toArray()));
        }
        byte[] file = Files.readAllBytes(root.resolve("ring-0"));
        AtomicLong copied = new AtomicLong();
        FileMapper counting = (path, bytes) -> new FileMapper.Mapping() {
            @Override
            public void copy(long offset, byte[] into, int length) {
                System.arraycopy(file, (int) offset, into, 0, length);
                copied.addAndGet(length);
            }

            @Override
            public void close() {}
        };

        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {}, counting)) {
            cursor.select(new Selection().between(200_000, 200_001));

            assertThat(Decoded.drain(cursor, List.of()).times()).containsExactly(200_000L, 200_001L);
            assertThat(cursor.fractionRead()).isEqualTo(1);
        }
        assertThat(copied).hasValueBetween(1, file.length / 20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            qty > 1; 2 3
            qty != 2; 1 3
            !(qty == 2); 1 3 4
            price == 0.1 || price > 2; 1 3
            symbol == "A*"; 1 2
            symbol != "AB"; 2 3
            symbol == null; 3
            big > 9223372036854775807; 3
            qty == "1"; ''
            $name == "e1" || $thread == "w*" && $tid == 2; 2 4
            """)
    void filtersByFieldsAndContext(String filter, String times) throws Exception {
        TestTrace trace = new TestTrace(root, "qty %d price #4f%f big %lu symbol %s", "");
        trace.append(
                "ring-0",
                trace.packet(0)
                        .event(
                                0,
                                1,
                                1,
                                "main",
                                v -> TestTrace.putText(
                                        v.putLong(1).putFloat(0.1f).putLong(1), "AB".getBytes(UTF_8)))
                        .event(
                                0,
                                2,
                                2,
                                "worker",
                                v -> TestTrace.putText(v.putLong(2).putFloat(2).putLong(2), "AC".getBytes(UTF_8)))
                        .event(
                                0,
                                3,
                                1,
                                null,
                                v -> TestTrace.putText(v.putLong(3).putFloat(3).putLong(-1), TextLayout.nullBytes()))
                        .event(1, 4, 1, null, v -> {})
                        .bytes());

        Decoded decoded = Decoded.select(new Selection().where(filter), root);

        assertThat(decoded.damage()).isEmpty();
        assertThat(decoded.times().stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .isEqualTo(times);
    }

    @Test
    void skippingAlikeEventsStopsAtAnotherKindThreadOrTime() throws Exception {
        TestTrace trace = new TestTrace(root, "v %ld", "v %ld");
        TestTrace.Packet packet = trace.packet(0);
        for (int i = 0; i < 20; i++) {
            long time = i;
            packet.event(i < 10 ? 0 : 1, time, i < 5 ? 1 : 2, null, fields -> fields.putLong(time));
        }
        trace.append("ring-0", packet.bytes());
        FieldValue value = new FieldValue("v");
        List<String> runs = new ArrayList<>();

        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            cursor.select(new Selection().between(0, 16));
            while (cursor.next()) {
                int skipped = cursor.skipAlike();
                value.read(cursor);
                runs.add(skipped + " to " + cursor.timeNs() + "=" + value.integer() + " of " + cursor.eventBytes());
            }
        }

        assertThat(runs).containsExactly("4 to 4=4 of 18", "4 to 9=9 of 18", "6 to 16=16 of 18");
    }

    @Test
    void keepsTheLossesThatMayBeOfASelectedProcess() throws Exception {
        TestTrace ours = new TestTrace(root.resolve("ours"), "v %ld");
        ours.lossTotal(LossCause.RINGS_FULL, 1, 0);
        ours.lossTotal(LossCause.RINGS_FULL, 2, 5);
        LttngTrace.append(LttngTrace.create(root.resolve("theirs")).resolve("chan_0"), 0, 9, 10, 11);

        Decoded decoded = Decoded.select(new Selection().ofProcesses(process -> process.pid() == 11), root);

        assertThat(decoded.times()).containsExactly(11L);
        assertThat(decoded.losses()).map(Loss::events).containsExactly(9L);
    }
}
