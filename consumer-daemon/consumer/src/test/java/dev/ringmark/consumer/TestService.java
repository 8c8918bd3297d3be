package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.EventType;
import dev.ringmark.format.PacketHeaders;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.TraceOrigin;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.options.StorageOptions;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import dev.ringmark.ring.SystemClock;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.LiveInstance;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The service's side of one recording, whose events are each one number. */
final class TestService {
    final RecordingFiles files;
    final RingSet rings;
    final Path output;

    private final LiveInstance instance;

    TestService(Path temp, RecordingOptions options) throws IOException {
        output = temp.resolve("out");
        instance = RunDirectory.open(temp.resolve("run")).createInstance(InstanceInfo.ofThisProcess("test", ""));
        TraceOrigin origin = new TraceOrigin("one", "test", "", "host", 42, UUID.randomUUID(), 0);
        RecordingInfo info =
                new RecordingInfo(UUID.randomUUID(), origin, "test", Drainer.DAEMON, output, "named test", options);
        StorageOptions storage = options.storage();
        files = instance.createRecording("test", info, RingPlan.forSize(storage.bufferBytes()), 0);
        files.catalog()
                .append(List.of(RecordedType.plain(new EventType(
                        0, "count", "n %d", MarkerFormat.parse("n %d").fields()))));
        rings = new RingSet(files.rings(), storage.buffers(), storage.whenFull(), new SystemClock());
    }

    /** With a mapping of its own, as in another process. */
    RecordingFiles open() throws IOException {
        return files.directory().open();
    }

    void write(long first, long count) {
        for (long n = first; n < first + count; n++) {
            RingWriter ring = rings.claim(0, Long.BYTES);
            if (ring != null) {
                ring.bytes().putLong(ring.fieldsOffset(), n);
                ring.publish(ring.fieldsOffset() + Long.BYTES);
            }
        }
    }

    void flush() {
        rings.flush();
        rings.flush();
    }

    void die() throws IOException {
        instance.close();
    }

    /** The numbers in every event stream below a directory, sorted. It follows trace-format.md, and fails on a cut packet. */
    static List<Long> numbersIn(Path directory) throws IOException {
        List<Long> numbers = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path stream : files.filter(
                            file -> file.getFileName().toString().startsWith("ring-"))
                    .toList()) {
                ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(stream)).order(ByteOrder.LITTLE_ENDIAN);
                while (in.hasRemaining()) {
                    int end = in.position() + (int) (in.getLong(in.position() + 48) / Byte.SIZE);
                    int next = in.position() + (int) (in.getLong(in.position() + 56) / Byte.SIZE);
                    in.position(in.position() + PacketHeaders.EVENT_HEADER_BYTES);
                    while (in.position() < end) {
                        numbers.add(readEvent(in));
                    }
                    assertThat(in.position()).isEqualTo(end);
                    in.position(next);
                }
            }
        }
        Collections.sort(numbers);
        return numbers;
    }

    private static long readEvent(ByteBuffer in) {
        int id = in.getShort();
        in.position(in.position() + EventLayout.COMPACT_BYTES - Short.BYTES);
        while (id == EventLayout.WITH_THREAD_NAME && in.get() != 0) {
            // Passes over the name.
        }
        return in.getLong();
    }
}
