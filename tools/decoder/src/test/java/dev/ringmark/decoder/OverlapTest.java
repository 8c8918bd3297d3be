package dev.ringmark.decoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.format.LossCause;
import dev.ringmark.format.TraceMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each event and each loss counts once, whichever snapshots, copies and cuts hold it. */
class OverlapTest {
    private static final int SNAPSHOTS = 5;

    @TempDir
    Path root;

    private final List<Damage> damage = new ArrayList<>();

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void snapshotsWithCopiesAndCutsBesideThem(int seed) throws Exception {
        // Odd seeds write as release 1.0.0 did, and the others move the clock as a suspend does.
        SimulatedFlight flight = record(seed, seed % 2 == 1, seed % 2 == 1 ? 0 : 1000);
        Decoded all = assertWhole(flight, Decoded.read(root));
        assertThat(all.times()).isSorted();
        assertThat(countSkippingAlike(root)).isEqualTo(flight.held.size());
        long fromNs = all.times().get(all.times().size() / 3);
        long toNs = all.times().get(all.times().size() * 2 / 3);
        assertThat(Decoded.select(new Selection().between(fromNs, toNs), root).events())
                .isEqualTo(all.events().stream()
                        .filter(event -> event.timeNs() >= fromNs && event.timeNs() <= toNs)
                        .toList());

        Path whole = cut(flight.directory, "a-whole", new Selection());
        assertThat(Decoded.read(whole)).isEqualTo(all);
        cut(flight.directory, "b-some", new Selection().where("v > 10 && v < 20 || v > 70"));
        cut(flight.directory.resolve("snapshot-000004"), "c-one", new Selection().where("v > 50"));
        TestTrace.copy(flight.directory, root.resolve("a-copy"));
        TestTrace.copy(flight.directory.resolve("snapshot-000002"), root.resolve("incident"));

        assertWhole(flight, Decoded.read(root));
        assertThat(countSkippingAlike(root)).isEqualTo(flight.held.size());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void snapshotsOfTheFirstReleaseThatWereTakenOutOfTheirDirectory(int seed) throws Exception {
        SimulatedFlight flight = record(seed, true, 0);
        Files.delete(flight.directory.resolve(".lock"));

        assertWhole(flight, Decoded.read(root));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFollowerGivesWhatEachSnapshotAdds(int seed) throws Exception {
        Random random = new Random(seed);
        SimulatedFlight flight = new SimulatedFlight(root.resolve("shop"), random);
        flight.write(20 * (seed % 4));
        flight.snapshot(0);
        Decoded all = Decoded.read(root);
        try (TraceFollower follower = TraceFollower.open(List.of(root), () -> Long.MAX_VALUE / 2, damage::add)) {
            for (int i = 1; i < SNAPSHOTS; i++) {
                flight.write(random.nextInt(60));
                Path snapshot = flight.snapshot(1000L * i).directory;
                if (i != 2) {
                    TestTrace.copy(snapshot, root.resolve("copy-" + i));
                    follower.poll(Long.MAX_VALUE);
                    append(all, Decoded.drain(follower.cursor(), damage));
                }
            }
        }

        assertWhole(flight, all);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void coverageStandsInForSnapshotsThatAreGone(int seed) throws Exception {
        SimulatedFlight flight = record(seed, seed % 2 == 1, 0);
        Decoded all = new Decoded(new ArrayList<>(), new ArrayList<>(), damage);
        List<String> coverages = new ArrayList<>();
        for (int number = 1; number <= SNAPSHOTS; number++) {
            Path snapshot = flight.directory.resolve("snapshot-00000" + number);
            for (int again = 0; again < 2; again++) {
                try (EventCursor cursor = EventCursor.open(List.of(snapshot), damage::add)) {
                    coverages.forEach(cursor::exclude);
                    coverages.add(cursor.coverage());
                    append(all, Decoded.drain(cursor, damage));
                }
            }
            TestTrace.delete(snapshot);
        }

        assertWhole(flight, all);
    }

    @Test
    void textThatIsNoCoverageIsRefused() throws Exception {
        new TestTrace(root, "v %ld");
        try (EventCursor cursor = EventCursor.open(List.of(root), damage::add)) {
            assertThatThrownBy(() -> cursor.exclude("recording a\nevents 1 2 x"))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("line 2");
        }
    }

    @Test
    void twoCutsWithoutTheirSourceGiveTheirUnion(@TempDir Path source) throws Exception {
        TestTrace chunk = TestTrace.chunk(source, 1, "v %ld");
        chunk.append("ring", chunk.packetAt(1, 2, 3, 4, 5, 6));
        chunk.firstLoss(LossCause.RINGS_FULL, 1, 4, 7);
        cut(source, "a", new Selection().where("v == 1 || v == 3 || v == 6"));
        cut(source, "b", new Selection().where("v == 3 || v == 4"));

        assertThat(Decoded.read(root).times()).containsExactly(1L, 3L, 4L, 6L);
        assertThat(Decoded.read(root).losses()).containsExactly(new Loss(7, 0, "rings_full", 1, 4, false));
    }

    @Test
    void aCutOfTheFirstReleaseHidesNothingOfItsSource() throws Exception {
        SimulatedFlight flight = record(3, true, 0);
        Path cut = cut(
                flight.directory.resolve("snapshot-000003"), "a/snapshot-000003", new Selection().where("$tid == 1"));
        Path metadata = cut.resolve("metadata");
        Files.writeString(metadata, Files.readString(metadata).replace(TraceMetadata.CUT_KEY, "unmarked"));

        assertWhole(flight, Decoded.read(root));
    }

    @Test
    void aCopyOfAnOpenChunkAddsNothingToTheFinishedOne() throws Exception {
        TestTrace first = TestTrace.chunk(root.resolve("shop"), 1, "v %ld");
        first.append("ring", first.numberedPacketAt(0, 1, 2));
        first.firstLoss(LossCause.RINGS_FULL, 1, 2, 5);
        TestTrace.copy(first.directory, root.resolve("shop/chunk-000001.saved"));
        first.append("ring", first.numberedPacketAt(1, 3));
        first.lossTotal(LossCause.RINGS_FULL, 3, 6);

        assertThat(Decoded.read(root).times()).containsExactly(1L, 2L, 3L);
        assertThat(lost(Decoded.read(root), "rings_full")).isEqualTo(6);
    }

    @Test
    void twoRecordingsOfOneInstanceAreNoCopies() throws Exception {
        for (String id : List.of("11111111", "22222222")) {
            Path recording = root.resolve("shop-20261225-101500-1-" + id);
            TestTrace snapshot = TestTrace.snapshot(recording, 1, 0);
            snapshot.append("ring", snapshot.packetAt(1, 2));
            snapshot.editMetadata("ringmark_instance = ", "ringmark_instance = \"one\"; was = ");
            Files.createFile(recording.resolve(".lock"));
        }
        assertThat(Decoded.read(root).times()).containsExactly(1L, 1L, 2L, 2L);
    }

    @Test
    void anotherTracersTraceIsACopyOnlyIfAllItsBytesAre() throws Exception {
        Path trace = LttngTrace.create(root.resolve("a"));
        Files.writeString(
                trace.resolve("metadata"),
                Files.readString(trace.resolve("metadata")).replace("lttng-ust", "barectf"));
        LttngTrace.append(trace.resolve("stream"), 0, 0, 10, 11, 14);
        TestTrace.copy(trace, root.resolve("b"));
        Path other = TestTrace.copy(trace, root.resolve("c")).resolve("stream");
        Files.delete(other);
        LttngTrace.append(other, 0, 0, 10, 12, 14);

        assertThat(Decoded.read(root).times()).containsExactly(10L, 10L, 11L, 12L, 14L, 14L);
    }

    private SimulatedFlight record(int seed, boolean firstRelease, long sleepNs) throws IOException {
        Random random = new Random(seed);
        SimulatedFlight flight = new SimulatedFlight(root.resolve("shop-20261225-101500-1-9f3c1a7e"), random);
        for (int i = 0; i < SNAPSHOTS; i++) {
            flight.write(5 + random.nextInt(60));
            TestTrace snapshot = flight.snapshot(i * sleepNs);
            if (firstRelease) {
                snapshot.forgetRecording();
            }
        }
        return flight;
    }

    private Path cut(Path source, String name, Selection selection) throws Exception {
        Path target = Files.createDirectories(root.resolve(name));
        try (EventCursor cursor = EventCursor.open(List.of(source), damage::add)) {
            cursor.select(selection);
            TraceCut.write(cursor, target);
        }
        return target;
    }

    private long countSkippingAlike(Path directory) throws TraceException {
        long events = 0;
        try (EventCursor cursor = EventCursor.open(List.of(directory), damage::add)) {
            while (cursor.next()) {
                events += cursor.loss() == null ? 1 + cursor.skipAlike() : 0;
            }
        }
        return events;
    }

    private static void append(Decoded all, Decoded more) {
        all.events().addAll(more.events());
        all.losses().addAll(more.losses());
    }

    private Decoded assertWhole(SimulatedFlight flight, Decoded decoded) {
        assertThat(decoded.fields().stream()
                        .map(text -> Long.valueOf(text.substring(2)))
                        .sorted())
                .containsExactlyElementsOf(flight.held);
        assertThat(lost(decoded, "overwritten")).isEqualTo(flight.written - flight.held.size());
        assertThat(lost(decoded, "bad_arguments")).isEqualTo(flight.badArguments);
        assertThat(decoded.damage()).isEmpty();
        assertThat(damage).isEmpty();
        return decoded;
    }

    private static long lost(Decoded decoded, String cause) {
        return decoded.losses().stream()
                .filter(loss -> loss.cause().equals(cause))
                .mapToLong(Loss::events)
                .sum();
    }
}
