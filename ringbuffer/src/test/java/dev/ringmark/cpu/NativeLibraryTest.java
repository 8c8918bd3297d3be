package dev.ringmark.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.ring.SuspendAwareClock;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeLibraryTest {
    @ParameterizedTest
    @CsvSource({"x86_64, 62", "aarch64, 183"})
    void eachLibraryIsForItsMachineAndNeedsNoParticularCLibrary(String architecture, short elfMachine)
            throws Exception {
        try (InputStream in = NativeLibrary.open(architecture)) {
            assumeTrue(
                    in != null || "true".equals(System.getenv("CI")),
                    "the build had no C compiler for " + architecture);
            byte[] library = in.readAllBytes();

            assertThat(ByteBuffer.wrap(library).order(ByteOrder.LITTLE_ENDIAN).getShort(18))
                    .isEqualTo(elfMachine);
            assertThat(new String(library, StandardCharsets.ISO_8859_1))
                    .contains("JNI_OnLoad")
                    .doesNotContain("libc.so", "GLIBC");
        }
    }

    @Test
    void theRealCounterKeepsToTheSystemClock() {
        WriterPath path = NativeLibrary.load();
        assertThat(path).isNotIn(WriterPath.NOT_LOADED, WriterPath.NOT_UNPACKED, WriterPath.REFUSED);
        assumeTrue(path == WriterPath.NATIVE && Platform.kernelUsesCounter(), path.reason());
        long[] systemReads = {0};
        CounterClock clock = new CounterClock(new SuspendAwareClock()) {
            @Override
            long counter() {
                return NativeCpu.counter();
            }

            @Override
            long systemNs() {
                systemReads[0]++;
                return super.systemNs();
            }
        };
        long worstNs = 0;
        // Counts only the readings that came from the counter alone.
        for (int fromCounter = 0; fromCounter < 2_000_000 && !clock.hasJumped(); ) {
            long readsBefore = systemReads[0];
            long beforeNs = System.nanoTime();
            long timeNs = clock.nowNs();
            worstNs = Math.max(worstNs, Math.max(beforeNs - timeNs, timeNs - System.nanoTime()));
            fromCounter += systemReads[0] == readsBefore ? 1 : 0;
        }

        assertThat(clock.hasJumped()).isFalse();
        assertThat(worstNs).isLessThan(2000);
    }
}
