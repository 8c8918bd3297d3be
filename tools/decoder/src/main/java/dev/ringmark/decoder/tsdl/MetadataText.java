package dev.ringmark.decoder.tsdl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringmark.decoder.model.MetadataException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gets the text out of a {@code metadata} file, which holds it either plain or in packets. */
public final class MetadataText {
    private static final String SIGNATURE = "/* CTF 1.8";
    private static final Pattern SIGNATURES = Pattern.compile("\\s*/\\*\\s*CTF\\s+1\\.8");
    private static final int PACKET_MAGIC = 0x75D11D57;

    // A packet starts with its magic (4 bytes), the trace's uuid (16) and a checksum (4).
    private static final int CONTENT_BITS_OFFSET = 24;
    private static final int PACKET_BITS_OFFSET = 28;
    private static final int COMPRESSION_OFFSET = 32;
    private static final int ENCRYPTION_OFFSET = 33;
    private static final int MAJOR_OFFSET = 35;
    private static final int HEADER_BYTES = 37;

    /** CTF 2 metadata is a sequence of JSON texts, each after this. */
    private static final byte RECORD_SEPARATOR = 0x1E;

    private static final String CTF_2 = "it is CTF 2, and only CTF 1.8 is supported; record it again as 1.8, which"
            + " LTTng does in a session made with 'lttng create --trace-format=ctf-1.8'";

    /** Starts with the signature of CTF 1.8. */
    public final byte[] text;

    /** What is wrong with the file's end, or null. */
    final @Nullable String damage;

    private MetadataText(byte[] text, @Nullable String damage) {
        this.text = text;
        this.damage = damage;
    }

    /** Throws {@link MetadataException} if it is not CTF 1.8, or is damaged before its end. */
    public static MetadataText of(byte[] file) {
        ByteBuffer packets = ByteBuffer.wrap(file);
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            if (file.length >= Integer.BYTES && packets.order(order).getInt(0) == PACKET_MAGIC) {
                return unpack(file, packets);
            }
        }
        if (file.length > 0 && file[0] == RECORD_SEPARATOR) {
            throw new MetadataException(CTF_2);
        }
        if (!SIGNATURES
                .matcher(new String(file, 0, Math.min(file.length, 64), ISO_8859_1))
                .lookingAt()) {
            throw new MetadataException("it does not start with /* CTF 1.8 */, so it is damaged or not CTF metadata");
        }
        int length = lengthBeforeZeros(file);
        return length == file.length
                ? new MetadataText(file, null)
                : new MetadataText(Arrays.copyOf(file, length), "it has only zeros from offset " + length + " on");
    }

    private static int lengthBeforeZeros(byte[] bytes) {
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        return length;
    }

    private static MetadataText unpack(byte[] file, ByteBuffer packets) {
        int beforeZeros = lengthBeforeZeros(file);
        ByteArrayOutputStream text = new ByteArrayOutputStream(packets.capacity());
        // On the first line, so that messages count lines as other readers do.
        text.writeBytes((SIGNATURE + " */ ").getBytes(ISO_8859_1));
        for (long next = 0; next < packets.capacity(); ) {
            int start = (int) next;
            if (beforeZeros - start < HEADER_BYTES) {
                return cutOff(text, start);
            }
            checkHeader(packets, start);
            long contentBits = Integer.toUnsignedLong(packets.getInt(start + CONTENT_BITS_OFFSET));
            long packetBits = Integer.toUnsignedLong(packets.getInt(start + PACKET_BITS_OFFSET));
            if (contentBits < HEADER_BYTES * Byte.SIZE
                    || contentBits > packetBits
                    || (contentBits | packetBits) % Byte.SIZE != 0) {
                throw mistake(start, "has " + packetBits + " bits, and cannot have " + contentBits + " of content");
            }
            int contentBytes = (int) (contentBits / Byte.SIZE);
            int present = Math.min(contentBytes, beforeZeros - start);
            text.write(file, start + HEADER_BYTES, present - HEADER_BYTES);
            if (present < contentBytes) {
                return cutOff(text, start);
            }
            next += packetBits / Byte.SIZE;
        }
        return new MetadataText(text.toByteArray(), null);
    }

    private static MetadataText cutOff(ByteArrayOutputStream text, int packetStart) {
        return new MetadataText(text.toByteArray(), "the packet at offset " + packetStart + " is cut off");
    }

    private static void checkHeader(ByteBuffer packets, int start) {
        if (packets.getInt(start) != PACKET_MAGIC) {
            throw mistake(start, "does not start with the magic number");
        }
        if (packets.get(start + MAJOR_OFFSET) == 2) {
            throw new MetadataException(CTF_2);
        }
        if (packets.get(start + COMPRESSION_OFFSET) != 0 || packets.get(start + ENCRYPTION_OFFSET) != 0) {
            throw mistake(start, "is compressed or encrypted, which is not supported");
        }
    }

    private static MetadataException mistake(int offset, String predicate) {
        return new MetadataException("the packet at offset " + offset + " " + predicate);
    }
}
