package dev.ringmark.decoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataFormsTest {
    private static final String TEXT = """
            trace { major = 1; minor = 8; byte_order = le; };
            event { name = "größe"; fields := struct { integer { size = 8; } v; }; };
            """;

    @TempDir
    Path root;

    @Test
    void joinsPacketsOfEitherByteOrderWhereverTheyCutTheText() throws Exception {
        Files.write(root.resolve("stream"), new byte[] {7, 8});
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            Files.write(root.resolve("metadata"), packets(order));

            Decoded decoded = Decoded.read(root);

            assertThat(decoded.fields()).containsExactly("v 7", "v 8");
            assertThat(decoded.events().get(0).definition().name()).isEqualTo("größe");
            assertThat(decoded.times()).as("events without a time").containsOnly(0L);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "48, 0, the packet at offset 48 does not start with the magic number",
        "72, 1, the packet at offset 48 has 384 bits",
        "80, 1, the packet at offset 48 is compressed or encrypted",
    })
    void namesADamagedPacket(int offset, byte value, String message) throws Exception {
        byte[] packets = packets(ByteOrder.LITTLE_ENDIAN);
        packets[offset] = value;
        Files.write(root.resolve("metadata"), packets);

        assertThatThrownBy(() -> Decoded.read(root)).hasMessageContaining(message);
    }

    @Test
    void namesAPacketThatIsCutOff() throws Exception {
        for (int length : new int[] {50, 86}) {
            Files.write(root.resolve("metadata"), Arrays.copyOf(packets(ByteOrder.LITTLE_ENDIAN), length));

            assertThatThrownBy(() -> Decoded.read(root)).hasMessageContaining("the packet at offset 48 is cut off");
        }
    }

    @Test
    void mergesStreamsThatHaveDifferentClocks() throws Exception {
        Files.writeString(root.resolve("metadata"), """
                /* CTF 1.8 */
                typealias integer { size = 8; } := u8;
                trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 stream_id; }; };
                clock { name = slow; freq = 10; };
                clock { name = fast; freq = 100; offset = 1; };
                stream { id = 0; event.header := struct { integer { size = 8; map = clock.slow.value; } t; }; };
                stream { id = 1; event.header := struct { integer { size = 8; map = clock.fast.value; } t; }; };
                event { name = a; stream_id = 0; fields := struct { integer { size = 8; map = clock.fast.value; } v; }; };
                event { name = b; stream_id = 1; };
                """);
        Files.write(root.resolve("a"), new byte[] {0, 1, 99, 2, 0});
        Files.write(root.resolve("b"), new byte[] {1, 4, 14});

        assertThat(Decoded.read(root).times()).containsExactly(50_000_000L, 100_000_000L, 150_000_000L, 200_000_000L);
    }

    /** Three bytes of text in each packet of 48 bytes. */
    private static byte[] packets(ByteOrder order) {
        byte[] text = TEXT.getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate((text.length + 2) / 3 * 48).order(order);
        for (int at = 0; at < text.length; at += 3) {
            int length = Math.min(3, text.length - at);
            file.position(at / 3 * 48).putInt(0x75D11D57).put(new byte[20]);
            file.putInt((37 + length) * 8).putInt(48 * 8).put(new byte[] {0, 0, 0, 1, 8});
            file.put(text, at, length);
        }
        return file.array();
    }
}
