package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Collects lines of UTF-8, and writes them in large batches of whole lines. */
public final class LineBuffer {
    private static final String[] DURATION_UNITS = {" ns", " us", " ms", " s"};
    private static final int BATCH_BYTES = 64 << 10;
    private static final int MAX_DECIMAL_BYTES = 20;
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

    /** The three digits of each number below 1000, one to a byte. */
    private static final int[] TRIPLES = new int[1000];

    static {
        for (int i = 0; i < TRIPLES.length; i++) {
            TRIPLES[i] = 0x303030 + ((i / 100) << 16) + ((i / 10 % 10) << 8) + i % 10;
        }
    }

    private final OutputStream out;
    private byte[] bytes = new byte[2 * BATCH_BYTES];
    private int size;

    public LineBuffer(OutputStream out) {
        this.out = out;
    }

    public LineBuffer ascii(char c) {
        reserve(1);
        bytes[size++] = (byte) c;
        return this;
    }

    public LineBuffer ascii(String text) {
        reserve(text.length());
        byte[] target = bytes;
        int start = size;
        for (int i = 0; i < text.length(); i++) {
            target[start + i] = (byte) text.charAt(i);
        }
        size = start + text.length();
        return this;
    }

    public LineBuffer text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    public LineBuffer bytes(byte[] source) {
        return bytes(source, 0, source.length);
    }

    public LineBuffer bytes(byte[] source, int offset, int length) {
        if (length == 0) {
            return this;
        }
        reserve(length);
        byte[] target = bytes;
        int at = size;
        // Most pieces are short, and two words that may overlap cost less than the call of arraycopy.
        if (length < Integer.BYTES || length > 2 * Long.BYTES) {
            System.arraycopy(source, offset, target, at, length);
        } else if (length >= Long.BYTES) {
            int last = length - Long.BYTES;
            LONGS.set(target, at, (long) LONGS.get(source, offset));
            LONGS.set(target, at + last, (long) LONGS.get(source, offset + last));
        } else {
            int last = length - Integer.BYTES;
            INTS.set(target, at, (int) INTS.get(source, offset));
            INTS.set(target, at + last, (int) INTS.get(source, offset + last));
        }
        size = at + length;
        return this;
    }

    public LineBuffer decimal(long value, boolean signed) {
        if (value < 0 && !signed) {
            return ascii(Long.toUnsignedString(value));
        }
        reserve(MAX_DECIMAL_BYTES);
        size = NumberOutput.outputLong(value, bytes, size);
        return this;
    }

    /** Appends exactly {@code count} digits of a number that is not negative. */
    public LineBuffer digits(int value, int count) {
        reserve(count);
        int rest = value;
        int at = size + count;
        for (; at - size >= 3; at -= 3, rest /= 1000) {
            int triple = TRIPLES[rest % 1000];
            bytes[at - 1] = (byte) triple;
            bytes[at - 2] = (byte) (triple >> 8);
            bytes[at - 3] = (byte) (triple >> 16);
        }
        for (; at > size; rest /= 10) {
            bytes[--at] = (byte) ('0' + rest % 10);
        }
        size += count;
        return this;
    }

    /** Appends all 16 digits. */
    public LineBuffer hex(long value) {
        return hex(value, Long.SIZE);
    }

    /** Appends the digits without leading zeros. */
    public LineBuffer shortHex(long value) {
        return hex(value, (Long.SIZE - Long.numberOfLeadingZeros(value | 1) + 3) & ~3);
    }

    public LineBuffer hex(byte[] source, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            hex(source[i], Byte.SIZE);
        }
        return this;
    }

    public void endLine() throws IOException {
        ascii('\n');
        if (size >= BATCH_BYTES) {
            flush();
        }
    }

    public void flush() throws IOException {
        out.write(bytes, 0, size);
        out.flush();
        size = 0;
    }

    /** This and the next two methods are for a buffer in which part of a line is assembled. */
    public int size() {
        return size;
    }

    /** Valid until the next append. */
    public byte[] array() {
        return bytes;
    }

    /** Discards what was appended since it had that size. */
    public void cutTo(int earlierSize) {
        size = earlierSize;
    }

    public void clear() {
        size = 0;
    }

    private LineBuffer hex(long value, int bits) {
        reserve(bits / 4);
        byte[] target = bytes;
        int end = size + bits / 4;
        long rest = value;
        for (int at = end - 1; at >= size; at--, rest >>>= 4) {
            target[at] = HEX_DIGITS[(int) rest & 15];
        }
        size = end;
        return this;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }

    /** Appends what {@code Durations.exact} gives for a number that is not negative, without allocating. */
    public LineBuffer duration(long ns) {
        int unit = 0;
        int scale = 1;
        for (; unit < DURATION_UNITS.length - 1 && ns >= 1000L * scale; unit++) {
            scale *= 1000;
        }
        long whole = ns / scale;
        int fraction = (int) (ns - whole * scale);
        decimal(whole, true);
        if (fraction != 0) {
            int decimals = 3 * unit;
            for (; fraction % 10 == 0; fraction /= 10) {
                decimals--;
            }
            ascii('.').digits(fraction, decimals);
        }
        return ascii(DURATION_UNITS[unit]);
    }
}
