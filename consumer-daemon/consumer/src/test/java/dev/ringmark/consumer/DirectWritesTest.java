package dev.ringmark.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectWritesTest {
    private static final int BATCH = 256 << 10;

    @TempDir
    Path temp;

    private long nowNs;
    private boolean behind;
    private final DirectWrites direct = new DirectWrites(() -> behind, () -> nowNs);
    private final Random random = new Random(6);
    private final ByteArrayOutputStream expected = new ByteArrayOutputStream();

    @Test
    void onlyLargeBatchesOfABusyRecordingThatKeepsUpAreWanted() {
        assertThat(direct.wants(DirectWrites.BUSY_BYTES)).isFalse();
        nowNs += DirectWrites.PERIOD_NS;
        assertThat(direct.wants(BATCH)).isTrue();
        assertThat(direct.wants(8 << 10)).isFalse();
        behind = true;
        assertThat(direct.wants(BATCH)).isFalse();
        behind = false;
        nowNs += DirectWrites.PERIOD_NS;
        assertThat(direct.wants(BATCH)).isFalse();
    }

    @Test
    void bothKindsOfWriteMixInOneFile() throws IOException {
        Path path = temp.resolve("stream");
        StreamFile file = new StreamFile(path);
        for (int i = 0; i < 40; i++) {
            if (random.nextInt(3) == 0) {
                file.append(noise(1 + random.nextInt(9000)));
            } else {
                int bytes = 1 + random.nextInt(BATCH);
                direct.append(file, noise(bytes), noise(file.bytesToBlockEnd(bytes) + DirectWrites.BLOCK_BYTES));
                assertThat(Files.size(path) % DirectWrites.BLOCK_BYTES).isZero();
            }
        }

        assertThat(path).hasBinaryContent(expected.toByteArray());
    }

    @Test
    void aRefusedWriteGoesThroughTheCacheAndSoDoAllLaterOnes() throws IOException {
        direct.wants(DirectWrites.BUSY_BYTES);
        nowNs += DirectWrites.PERIOD_NS;
        assertThat(direct.wants(BATCH)).isTrue();
        Path path = temp.resolve("stream");
        StreamFile file = new StreamFile(path);
        // As a disk with larger blocks would find a whole number of ours.
        direct.append(file, noise(100));

        assertThat(path).hasBinaryContent(expected.toByteArray());
        assertThat(direct.wants(BATCH)).isFalse();
    }

    @Test
    void anInterruptCostsOnlyOneDirectWrite() throws IOException {
        direct.wants(DirectWrites.BUSY_BYTES);
        nowNs += DirectWrites.PERIOD_NS;
        Path path = temp.resolve("stream");

        Thread.currentThread().interrupt();
        direct.append(new StreamFile(path), noise(DirectWrites.BLOCK_BYTES));

        assertThat(path).hasBinaryContent(expected.toByteArray());
        assertThat(direct.wants(BATCH)).isTrue();
    }

    private ByteBuffer noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        expected.writeBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }
}
