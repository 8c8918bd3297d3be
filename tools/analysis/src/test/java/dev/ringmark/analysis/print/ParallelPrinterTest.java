package dev.ringmark.analysis.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParallelPrinterTest {
    private static final String METADATA = """
            /* CTF 1.8 */
            typealias integer { size = 8; } := u8;
            typealias integer { size = 32; } := u32;
            trace { major = 1; minor = 8; byte_order = le; };
            stream {
                packet.context := struct { u32 packet_size; u32 events_discarded; u8 width; };
                event.header := struct { u32 timestamp; };
                event.context := struct { u8 vtid; string procname; };
            };
            event { name = e; fields := struct {
                u8 wide[stream.packet.context.width];
                u32 n;
                enum : u8 { %s = 0 } labels[n];
            }; };
            """.formatted("a".repeat(40));

    @TempDir
    Path root;

    @BeforeEach
    void writeTrace() throws IOException {
        Random random = new Random(1);
        ByteBuffer stream = ByteBuffer.allocate(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
        for (int packet = 0, time = 0; packet < 30; packet++) {
            int start = stream.position();
            int width = packet % 3;
            stream.putInt(0).putInt(packet / 4).put((byte) width);
            for (int i = 0; i < 1000; i++, time++) {
                // One event prints more than a lane buffers, and one is larger than a batch may be.
                int n = time == 9000 ? 120_000 : random.nextInt(3);
                String name = time == 20_000 ? "x".repeat(1 << 21) : "thread-" + random.nextInt(5);
                stream.putInt(time).put((byte) random.nextInt(5)).put((name + "\0").getBytes(UTF_8));
                stream.put(new byte[width]).putInt(n).put(new byte[n]);
            }
            stream.putInt(start, (stream.position() - start) * Byte.SIZE);
        }
        Files.writeString(root.resolve("metadata"), METADATA);
        Files.write(root.resolve("stream"), Arrays.copyOf(stream.array(), stream.position()));
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "3, 2", "6, 0"})
    void printsWhatOnePrinterDoes(int lanes, int warmUpBatches) throws Exception {
        ByteArrayOutputStream alone = new ByteArrayOutputStream();
        ByteArrayOutputStream together = new ByteArrayOutputStream();

        try (EventCursor one = open();
                EventCursor other = open()) {
            TextPrinter.print(one, alone);
            ParallelPrinter.print(other, together, TextPrinter::new, lanes, warmUpBatches);
        }

        assertThat(alone.toString(UTF_8).lines().count())
                .as("events and losses")
                .isEqualTo(30_007);
        assertThat(Arrays.mismatch(together.toByteArray(), alone.toByteArray())).isEqualTo(-1);
    }

    @Test
    void throwsWhatTheOutputThrew() throws Exception {
        IOException full = new IOException("full");
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                throw full;
            }
        };

        try (EventCursor cursor = open()) {
            assertThatThrownBy(() -> ParallelPrinter.print(cursor, failing, TextPrinter::new, 3, 0))
                    .isSameAs(full);
        }
    }

    private EventCursor open() throws TraceException {
        return EventCursor.open(List.of(root), damage -> {
            throw new AssertionError(damage.message());
        });
    }
}
