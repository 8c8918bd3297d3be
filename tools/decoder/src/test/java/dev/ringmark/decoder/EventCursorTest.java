package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.ringmark.decoder.files.FilePool;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventCursorTest {
    @TempDir
    Path root;

    @Test
    void mergesMoreStreamsThanItKeepsOpen() throws Exception {
        assumeTrue(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean);
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Random random = new Random(1);
        List<Long> written = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            TestTrace trace = new TestTrace(root.resolve(name), "t %d");
            for (int ring = 0; ring < 300; ring++) {
                long[] times = random.longs(20, 0, 5000).sorted().toArray();
                trace.append("ring-" + ring, trace.packetAt(times));
                Arrays.stream(times).forEach(written::add);
            }
        }
        long before = system.getOpenFileDescriptorCount();

        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            assertThat(system.getOpenFileDescriptorCount() - before).isLessThan(FilePool.MAX_OPEN_FILES + 10);
            assertThat(cursor.processes())
                    .as("two instances with one process id")
                    .hasSize(2);
            assertThat(Decoded.drain(cursor, List.of()).fields())
                    .isEqualTo(
                            written.stream().sorted().map(time -> "t " + time).toList());
        }
    }

    @Test
    void aRunOfOneStreamEndsWhereAnotherStreamOrALaterTraceIsDue() throws Exception {
        Random random = new Random(1);
        List<long[]> written = new ArrayList<>();
        for (int thread = 0; thread < 6; thread++) {
            TestTrace trace = new TestTrace(root.resolve("trace-" + thread), "s %s");
            long timeNs = 1 + 500L * (5 - thread);
            TestTrace.Packet packet = trace.packet(timeNs);
            for (int i = 0; i < 3000; i++) {
                // Bursts with many equal times, in a packet that is larger than a window.
                timeNs += random.nextInt(20) == 0 ? 100 : random.nextInt(2);
                byte[] text = "x".repeat(random.nextInt(60)).getBytes(UTF_8);
                packet.event(0, timeNs, thread, null, fields -> TestTrace.putText(fields, text));
                written.add(new long[] {timeNs, thread, text.length});
            }
            trace.append("ring-0", packet.bytes());
        }
        written.sort(Comparator.comparingLong(event -> event[0]));

        Decoded decoded = Decoded.read(root);

        assertThat(decoded.damage()).isEmpty();
        assertThat(decoded.events().stream()
                        .map(event -> event.timeNs() + " " + event.threadId() + " "
                                + event.fields().chars().filter(c -> c == 'x').count())
                        .toList())
                .isEqualTo(written.stream()
                        .map(event -> event[0] + " " + event[1] + " " + event[2])
                        .toList());
    }

    @Test
    void threadNamesThatDifferInOneByteOrInLengthStayApart() throws Exception {
        TestTrace trace = new TestTrace(root, "");
        TestTrace.Packet packet = trace.packet(9);
        List<String> names = new ArrayList<>();
        for (int length = 0; length < 24; length++) {
            for (int place = 0; place < length; place++) {
                names.add("a".repeat(length));
                names.add("a".repeat(place) + "b" + "a".repeat(length - place - 1));
            }
        }
        names.forEach(name -> packet.event(0, 9, 1, name, fields -> {}));
        trace.append("ring-0", packet.bytes());

        assertThat(Decoded.read(root).events().stream()
                        .map(Decoded.Event::threadName)
                        .toList())
                .isEqualTo(names);
    }

    @Test
    void equalTimesKeepTheOrderOfTheFiles() throws Exception {
        TestTrace trace = new TestTrace(root, "");
        for (int ring = 0; ring < 5; ring++) {
            trace.append(
                    "ring-" + ring,
                    trace.packet(9)
                            .event(0, 9, 2 * ring, null, f -> {})
                            .event(0, 9, 2 * ring + 1, null, f -> {})
                            .bytes());
        }

        assertThat(Decoded.read(root).events())
                .extracting(Decoded.Event::threadId)
                .hasSize(10)
                .isSorted();
    }

    @Test
    void readsATraceOnceHoweverItIsReached() throws Exception {
        TestTrace trace = new TestTrace(root.resolve("a/b"), "t %d");
        trace.append("ring", trace.packetAt(1));
        trace.append(".temporary", new byte[] {1});
        Files.createSymbolicLink(root.resolve("a/b/loop"), root);
        Files.createSymbolicLink(root.resolve("dangling"), root.resolve("gone"));

        Decoded decoded = Decoded.read(root, trace.directory, root.resolve("a/../a"));

        assertThat(decoded.times()).containsExactly(1L);
        assertThat(decoded.damage()).isEmpty();
    }

    @Test
    void aPacketThatIsBeingWrittenIsLeftOutAndIsNoDamage() throws Exception {
        TestTrace trace = new TestTrace(root, "t %d");
        byte[] second = trace.packetAt(2);
        trace.append("ring", trace.packetAt(1), Arrays.copyOf(second, 80));
        List<Damage> damage = new ArrayList<>();

        try (EventCursor cursor = EventCursor.open(List.of(root), damage::add)) {
            trace.append("ring", Arrays.copyOfRange(second, 80, second.length));
            assertThat(Decoded.drain(cursor, damage).times()).containsExactly(1L);
        }
        assertThat(damage).isEmpty();
    }

    @Test
    void streamsTakeTurnsWithEventsLargerThanTheirWindows() throws Exception {
        TestTrace trace = new TestTrace(root, "a %s b %s");
        List<String> expected = new ArrayList<>();
        for (int time = 0; time < 6; time++) {
            String text = Integer.toString(time).repeat(50_000);
            byte[] bytes = text.getBytes(UTF_8);
            trace.append(
                    "ring-" + time % 2,
                    trace.packet(time)
                            .event(0, time, 1, "main", f -> TestTrace.putText(TestTrace.putText(f, bytes), bytes))
                            .bytes());
            expected.add("a '" + text + "' b '" + text + "'");
        }

        assertThat(Decoded.read(root).fields()).isEqualTo(expected);
    }

    @Test
    void readsPastFourGibibytes() throws Exception {
        TestTrace trace = new TestTrace(root, "t %d");
        long offset = (1L << 32) + 5;
        byte[] padded = trace.packetAt(1);
        ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN).putLong(56, offset * Byte.SIZE);
        try (RandomAccessFile sparse =
                new RandomAccessFile(trace.append("ring", padded).toFile(), "rw")) {
            sparse.seek(offset);
            sparse.write(trace.packetAt(2));
        }

        assertThat(Decoded.read(root).fields()).containsExactly("t 1", "t 2");
    }

    @Test
    void doesNotAllocateForAnEvent() throws Exception {
        TestTrace trace = new TestTrace(root, "t %d");
        for (long start = 0; start < 300_000; start += 3000) {
            trace.append(
                    "ring", trace.packetAt(LongStream.range(start, start + 3000).toArray()));
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (EventCursor cursor = EventCursor.open(List.of(root), damage -> {})) {
            long before = threads.getCurrentThreadAllocatedBytes();
            long events = 0;
            while (cursor.next()) {
                events++;
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(events);
            assertThat(events).isEqualTo(300_000);
        }
    }
}
