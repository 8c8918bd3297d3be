package dev.ringmark.decoder.files;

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

    // In CTF2-PMETA-1.0 it goes on with three spare bytes and its own size. LTTng's CTF 2 leaves those out.
    private static final int HEADER_BITS_OFFSET = 40;
    private static final int LONG_HEADER_BYTES = 44;

    /** CTF 2 metadata is a sequence of JSON texts, each after this. */
    public static final byte RECORD_SEPARATOR = 0x1E;

    /** Starts with the signature of CTF 1.8, or with a record separator. */
    public final byte[] text;

    public final int fileBytes;

    /** What is wrong with the file's end, or null. */
    public final @Nullable String damage;

    private MetadataText(byte[] text, int fileBytes, @Nullable String damage) {
        this.text = text;
        this.fileBytes = fileBytes;
        this.damage = damage;
    }

    public boolean isCtf2() {
        return isCtf2(text);
    }

    /** Throws {@link MetadataException} if it is neither CTF 1.8 nor CTF 2, or is damaged before its end. */
    public static MetadataText of(byte[] file) {
        ByteBuffer packets = ByteBuffer.wrap(file);
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            if (file.length >= Integer.BYTES && packets.order(order).getInt(0) == PACKET_MAGIC) {
                return unpack(file, packets);
            }
        }
        String start = new String(file, 0, Math.min(file.length, 64), ISO_8859_1);
        if (start.stripLeading().startsWith("[")) {
            throw new MetadataException(
                    "it is a JSON array, as in the early drafts of CTF 2; only CTF2-SPEC-2.0 is supported");
        }
        if (!isCtf2(file) && !SIGNATURES.matcher(start).lookingAt()) {
            throw new MetadataException(
                    "it does not start with /* CTF 1.8 */ or with CTF 2's record separator, so it is damaged or not CTF metadata");
        }
        int length = lengthBeforeZeros(file);
        return length == file.length
                ? new MetadataText(file, length, null)
                : new MetadataText(
                        Arrays.copyOf(file, length), file.length, "it has only zeros from offset " + length + " on");
    }

    private static boolean isCtf2(byte[] text) {
        return text.length > 0 && text[0] == RECORD_SEPARATOR;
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
        boolean longHeaders = file.length >= LONG_HEADER_BYTES
                && packets.get(MAJOR_OFFSET) == 2
                && packets.getInt(HEADER_BITS_OFFSET) == LONG_HEADER_BYTES * Byte.SIZE;
        int headerBytes = longHeaders ? LONG_HEADER_BYTES : HEADER_BYTES;
        for (long next = 0; next < packets.capacity(); ) {
            int start = (int) next;
            // The minor version may be zero.
            if (beforeZeros - start <= MAJOR_OFFSET || file.length - start < headerBytes) {
                return cutOff(text, file, start);
            }
            checkHeader(packets, start);
            long contentBits = Integer.toUnsignedLong(packets.getInt(start + CONTENT_BITS_OFFSET));
            long packetBits = Integer.toUnsignedLong(packets.getInt(start + PACKET_BITS_OFFSET));
            if (contentBits < (long) headerBytes * Byte.SIZE
                    || contentBits > packetBits
                    || (contentBits | packetBits) % Byte.SIZE != 0) {
                throw mistake(start, "has " + packetBits + " bits, and cannot have " + contentBits + " of content");
            }
            int contentBytes = (int) (contentBits / Byte.SIZE);
            int present = Math.max(headerBytes, Math.min(contentBytes, beforeZeros - start));
            text.write(file, start + headerBytes, present - headerBytes);
            if (present < contentBytes) {
                return cutOff(text, file, start);
            }
            next += packetBits / Byte.SIZE;
        }
        return new MetadataText(signed(text), file.length, null);
    }

    private static MetadataText cutOff(ByteArrayOutputStream text, byte[] file, int packetStart) {
        return new MetadataText(signed(text), file.length, "the packet at offset " + packetStart + " is cut off");
    }

    /** Packets of CTF 1.8 may leave the signature out. */
    private static byte[] signed(ByteArrayOutputStream unpacked) {
        byte[] text = unpacked.toByteArray();
        if (isCtf2(text)) {
            return text;
        }
        // On the first line, so that messages count lines as other readers do.
        byte[] signature = (SIGNATURE + " */ ").getBytes(ISO_8859_1);
        return ByteBuffer.allocate(signature.length + text.length)
                .put(signature)
                .put(text)
                .array();
    }

    private static void checkHeader(ByteBuffer packets, int start) {
        if (packets.getInt(start) != PACKET_MAGIC) {
            throw mistake(start, "does not start with the magic number");
        }
        if (packets.get(start + COMPRESSION_OFFSET) != 0 || packets.get(start + ENCRYPTION_OFFSET) != 0) {
            throw mistake(start, "is compressed or encrypted, which is not supported");
        }
    }

    private static MetadataException mistake(int offset, String predicate) {
        return new MetadataException("the packet at offset " + offset + " " + predicate);
    }
}
