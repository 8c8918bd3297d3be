package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.ringmark.consumer.output.CtfDirectory;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingReader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConcurrentDrainTest {
    private static final int THREADS = 3;
    private static final int EVENTS = 1_500_000;
    private static final int CHUNK_BYTES = 512 << 10;

    @TempDir
    Path temp;

    /** The disk's floor and a spool's size are kept by the same count of room. */
    @Test
    void threadsShareTheRoomThatIsLeft() throws Exception {
        TestService service =
                new TestService(temp, RecordingOptions.DEFAULTS.with(OptionKey.ROTATE_SIZE, "" + CHUNK_BYTES));
        service.write(0, EVENTS);
        service.flush();
        TraceWriter writer = TraceWriter.open(service.open(), service.output, null, problem -> fail(problem));
        Callable<Void> draining = () -> {
            while (writer.drain() > 0 || hasPackets(service)) {
                Thread.onSpinWait();
            }
            return null;
        };

        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        for (Future<Void> thread : threads.invokeAll(Collections.nCopies(THREADS, draining))) {
            thread.get();
        }
        threads.shutdown();

        assertThat(writer.finish().events()).isEqualTo(EVENTS);
        assertThat(CtfDirectory.listIn(writer.directory()))
                .allSatisfy(chunk ->
                        assertThat(chunk.bytes()).isLessThan(CHUNK_BYTES + (THREADS + 1) * RingPlan.MAX_PACKET_BYTES));
    }

    private static boolean hasPackets(TestService service) {
        RingFile rings = service.files.rings();
        return IntStream.range(0, rings.ringsUsed()).anyMatch(ring -> new RingReader(rings, ring).hasCommitted());
    }
}
