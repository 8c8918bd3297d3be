package dev.ringmark.relay.receive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import com.github.luben.zstd.Zstd;
import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.Packets;
import dev.ringmark.relay.protocol.PartKind;
import dev.ringmark.relay.protocol.RefusedException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A relay on loopback, and senders that are slow, broken or repeat themselves. */
class RelayTest {
    @TempDir
    Path root;

    private final List<String> log = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private RecordingOptions limits = RecordingOptions.DEFAULTS.with(OptionKey.MAX_SIZE, "1g");
    private Duration patience = Duration.ofSeconds(60);
    private int connections = 8;
    private InstantSource clock = InstantSource.system();
    private Credentials credentials = Credentials.NONE;
    private Relay relay;

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", ".", "", "../out", "/tmp", "a/b", "a\\b", ".hidden", "metadata", "a\0", "a\n"})
    void noNameLeavesItsPlace(String name) throws IOException {
        assertThatThrownBy(() -> connect().greet(RawSender.hello("s", name, "web")))
                .hasMessageContaining("name of a host");
        assertThatThrownBy(() -> connect().greet(RawSender.hello("s", "h", name)))
                .hasMessageContaining("name of a recording");
        assertThatThrownBy(() -> greeted("h").trace(name).sync()).hasMessageContaining("name of a trace");
        assertThatThrownBy(
                        () -> begun("h").stream(name, RawSender.packets(0, 1)).sync())
                .hasMessageContaining("stream's name");

        stopRelay();
        assertThat(files())
                .containsExactly(
                        "out/h/web/t/.family",
                        "out/h/web/t/.lock",
                        "out/h/web/t/chunk-000001/.received",
                        "out/h/web/t/chunk-000001/metadata");
    }

    @Test
    void framesParseOneByteAtATime() throws IOException {
        RawSender slow = keep(new RawSender(relay(), out -> new FilterOutputStream(out) {}));
        slow.greet(RawSender.hello("s", "h", "web")).trace("t").part(1, PartKind.NEW_CHUNK).stream(
                        "ring-000", RawSender.packets(0, 3))
                .sync();

        assertThat(sequences("h")).containsExactly(0L, 1L, 2L);
    }

    @Test
    void aPeerThatStallsIsDroppedAndHoldsUpNobody() throws IOException {
        patience = Duration.ofSeconds(2);
        RawSender silent = connect();
        RawSender stalled = begun("slow");
        stalled.socket.getOutputStream().write(new byte[] {9, 0, 100, 0, 0, 0, 1});

        begun("quick").stream("ring-000", RawSender.packets(0, 2)).sync();

        assertThat(sequences("quick")).containsExactly(0L, 1L);
        assertThat(silent.wire.awaitFrame()).isNull();
        assertThat(stalled.wire.awaitFrame()).isNull();
        await().atMost(3, TimeUnit.MINUTES)
                .until(() -> log.contains("slow (127.0.0.1): the peer was too slow: it had 2 s"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0900ffffffff         | larger than 262144
            090001000400         | larger than 262144
            630000000000         | no frame of type 99
            090200000000         | may not have the flags 2
            09010400000001020304 | compressed frame is damaged
            08000100000001       | in the middle of a field
            010000000000         | may not send HELLO
            0a0000000000         | no snapshot to seal
            0700050000000900000041 | not CTF 1.8
            070004000000ffffff7f | larger than 128 MiB
            """)
    void aBrokenFrameIsRefusedWithItsCause(String frame, String cause) throws IOException {
        RawSender sender = begun("h");
        sender.socket.getOutputStream().write(HexFormat.of().parseHex(frame));

        assertThatThrownBy(() -> sender.expect(FrameType.ACK))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(cause);
        begun("h").stream("ring-000", RawSender.packets(0, 1)).sync();
        assertThat(sequences("h")).containsExactly(0L);
    }

    @Test
    void aSmallFrameCannotUnpackToALargeOne() throws IOException {
        byte[] packed = Zstd.compress(new byte[50 << 20]);
        RawSender sender = begun("h");
        sender.socket
                .getOutputStream()
                .write(ByteBuffer.allocate(6 + packed.length)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .put((byte) 9)
                        .put((byte) 1)
                        .putInt(packed.length)
                        .put(packed)
                        .array());

        assertThatThrownBy(() -> sender.expect(FrameType.ACK)).hasMessageContaining("more than 262144 bytes");
    }

    @Test
    void halfAPacketIsNeverWritten() throws IOException {
        assertThatThrownBy(() -> begun("h").stream(
                                "ring-000", RawSender.packets(0, 2).limit(1500))
                        .sync())
                .hasMessageContaining("whole packets");
        assertThat(sequences("h")).isEmpty();
    }

    @Test
    void anotherVersionIsToldBoth() throws IOException {
        RawSender sender = connect();
        sender.wire.next().putText("ringmark").putInt(7);
        sender.wire.send(FrameType.HELLO);

        assertThatThrownBy(() -> sender.expect(FrameType.WELCOME)).hasMessageContainingAll("version 7", "version 1");
    }

    @Test
    void connectionsAreLimitedAndOneHostCannotTakeThemAll() throws IOException {
        connections = 3;
        RawSender first = connect().greet(RawSender.hello("1", "a", "web"));
        connect().greet(RawSender.hello("2", "a", "web"));
        assertThatThrownBy(() -> connect().greet(RawSender.hello("3", "a", "web")))
                .hasMessageContaining("has half of the 3");
        greeted("b");
        assertThatThrownBy(() -> greeted("c"))
                .isNotInstanceOf(RefusedException.class)
                .hasMessageContaining("all 3");

        connect().greet(RawSender.hello("1", "a", "web")).sync();
        assertThat(first.wire.awaitFrame()).isNull();
    }

    @Test
    void aSenderThatNeverEndsAPartCannotFillTheDisk() throws IOException {
        limits = limits.with(OptionKey.MAX_SIZE, "1m");
        RawSender greedy = begun("greedy");

        assertThatThrownBy(() -> {
                    for (int frame = 0; frame < 1000; frame++) {
                        greedy.stream("ring-000", RawSender.packets(frame * 250L, 250))
                                .sync();
                    }
                })
                .hasMessageContaining("--max-size of 1 MiB");

        assertThat(root.resolve("out/greedy/web/t/chunk-000001/ring-000")
                        .toFile()
                        .length())
                .isLessThan(66 << 20);
        begun("modest").stream("ring-000", RawSender.packets(0, 1)).sync();
    }

    @Test
    void chunksEndWithThePeriod() throws IOException {
        AtomicLong nowMs = new AtomicLong(60_000);
        clock = () -> Instant.ofEpochMilli(nowMs.get());
        limits = limits.with(OptionKey.ROTATE_EVERY, "1m");
        RawSender sender = begun("h");
        for (int part = 2; part <= 6; part++) {
            sender.stream("ring-000", RawSender.packets(part, 1)).sync();
            nowMs.addAndGet(25_000);
            sender.part(part, PartKind.SAME_CHUNK).sync();
        }

        assertThat(files()).filteredOn(file -> file.endsWith("metadata")).hasSize(3);
    }

    @Test
    void aChunkThatIsDueWaitsForAPartWithAStateDumpEvenAcrossConnections() throws IOException {
        AtomicLong nowMs = new AtomicLong(System.currentTimeMillis());
        clock = () -> Instant.ofEpochMilli(nowMs.get());
        limits = limits.with(OptionKey.ROTATE_EVERY, "1m");
        RawSender sender = begun("h").stream("ring-000", RawSender.packets(0, 1));
        assertThat(sender.partWithoutStateDump(2).wantedChunks()).isEmpty();

        nowMs.addAndGet(60_000);
        assertThat(sender.partWithoutStateDump(3).wantedChunks()).containsExactly(entry("t", 3));
        assertThat(sender.wantedChunks()).isEmpty();
        stopRelay();
        RawSender again = greeted("h").trace("t");
        assertThat(again.partWithoutStateDump(4).wantedChunks()).containsExactly(entry("t", 4));
        assertThat(files()).filteredOn(file -> file.endsWith("metadata")).hasSize(1);

        assertThat(again.part(5, PartKind.NEW_CHUNK).wantedChunks()).isEmpty();
        assertThat(files()).filteredOn(file -> file.endsWith("metadata")).hasSize(2);
    }

    @Test
    void noChunkWaitsForAStateDumpPastTheRelaysLimit() throws IOException {
        limits = limits.with(OptionKey.MAX_SIZE, "1m");
        RawSender sender = begun("h");
        for (int part = 2; part <= 30; part++) {
            sender.partWithoutStateDump(part).stream("ring-000", RawSender.packets(part * 200L, 200));
        }
        sender.sync();

        assertThat(sequences("h")).hasSizeLessThan(3000).endsWith(30 * 200L + 199);
    }

    @Test
    void oldTracesGoThoughTheirHostIsSilent() throws IOException {
        limits = limits.with(OptionKey.MAX_AGE, "500ms");
        begun("h").stream("ring-000", RawSender.packets(0, 1)).sync().close();

        await().atMost(3, TimeUnit.MINUTES).until(() -> !Files.exists(root.resolve("out/h")));
    }

    @Test
    void aSenderCannotPushOutTheTracesOfAnotherToken() throws IOException {
        String ours = "a".repeat(16);
        String theirs = "b".repeat(16);
        credentials = Credentials.NONE.withTokenFile(Files.write(root.resolve("tokens"), List.of(ours, theirs)));
        limits = limits.with(OptionKey.MAX_SIZE, "1m");
        connect().greet(RawSender.hello("s", "h", "web"), ours).trace("t").part(1, PartKind.NEW_CHUNK).stream(
                        "ring-000", RawSender.packets(0, 2))
                .sync();
        stopRelay();

        RawSender greedy = connect()
                .greet(new Hello("z", "h", "web", "named web", 300_000, Long.MAX_VALUE), theirs)
                .trace("u");
        for (int part = 1; part <= 20; part++) {
            greedy.part(part, PartKind.NEW_CHUNK).stream("ring-000", RawSender.packets(part * 100L, 100))
                    .sync();
        }

        assertThat(sequences("h")).containsExactly(0L, 1L);
        assertThat(root.resolve("out/h/web/u/chunk-000001")).doesNotExist();
        assertThatThrownBy(() -> greedy.trace("t").sync()).hasMessageContaining("came with another token");
    }

    @Test
    void itLeavesTheDiskItsFloor() {
        limits = limits.with(OptionKey.MIN_FREE, "99.999%");

        assertThatThrownBy(() -> begun("h"))
                .isNotInstanceOf(RefusedException.class)
                .hasMessageContaining("that min-free leaves");
    }

    @Test
    void aSnapshotAppearsWholeAndOnce() throws IOException {
        greeted("h").trace("t").part(1, PartKind.SNAPSHOT).stream("ring-000", RawSender.packets(0, 1))
                .sync();
        assertThat(root.resolve("out/h/web/t/snapshot-000001")).doesNotExist();

        for (int attempt = 0; attempt < 2; attempt++) {
            greeted("h").trace("t").part(1, PartKind.SNAPSHOT).stream("ring-000", RawSender.packets(0, 2))
                    .seal()
                    .sync();
        }

        assertThat(sequences("h")).containsExactly(0L, 1L);
    }

    /** Each attempt starts at some part that was sent before, and stops anywhere. Relays come and go meanwhile. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void whateverIsSentAgainIsWrittenOnce(long seed) throws IOException {
        limits = limits.with(OptionKey.ROTATE_SIZE, "64k");
        Random random = new Random(seed);
        int perPart = 30;
        int total = 20 * perPart;
        for (int reached = 0; reached < total; ) {
            RawSender sender = greeted("h").trace("t");
            int end = Math.min(total, reached + random.nextInt(3 * perPart));
            for (int packet = Math.max(0, reached / perPart - random.nextInt(4)) * perPart; packet < end; ) {
                int part = packet / perPart;
                int count = Math.min(1 + random.nextInt(perPart), Math.min(end, (part + 1) * perPart) - packet);
                sender.part(part + 1, part % 7 == 0 ? PartKind.NEW_CHUNK : PartKind.SAME_CHUNK).stream(
                        "ring-000", RawSender.packets(packet, count));
                packet += count;
            }
            sender.sync();
            reached = end;
            if (random.nextBoolean()) {
                stopRelay();
            }
        }

        assertThat(sequences("h"))
                .containsExactlyElementsOf(LongStream.range(0, total).boxed().toList());
        assertThat(files()).filteredOn(file -> file.endsWith("ring-000")).hasSize(8);
    }

    private Relay relay() throws IOException {
        if (relay == null) {
            relay = keep(Relay.start(
                    new RelaySettings(
                            Address.parse("0", 0),
                            root.resolve("out"),
                            credentials,
                            limits.storage(),
                            connections,
                            patience,
                            clock),
                    log::add));
        }
        return relay;
    }

    private void stopRelay() throws IOException {
        relay().close();
        relay = null;
    }

    private <T extends AutoCloseable> T keep(T thing) {
        open.push(thing);
        return thing;
    }

    private RawSender connect() throws IOException {
        return keep(new RawSender(relay()));
    }

    private RawSender greeted(String host) throws IOException {
        return connect().greet(RawSender.hello("s", host, "web"));
    }

    private RawSender begun(String host) throws IOException {
        return greeted(host).trace("t").part(1, PartKind.NEW_CHUNK).sync();
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    private List<Long> sequences(String host) throws IOException {
        List<Long> sequences = new ArrayList<>();
        for (CtfDirectory ctf : CtfDirectory.listIn(root.resolve("out/" + host + "/web/t"))) {
            for (Path stream : ctf.streams()) {
                ByteBuffer packets = ByteBuffer.wrap(Files.readAllBytes(stream));
                for (int index = 0; index < packets.limit(); index += RawSender.PACKET_BYTES) {
                    sequences.add(Packets.sequenceAt(packets, index));
                }
            }
        }
        return sequences;
    }
}
