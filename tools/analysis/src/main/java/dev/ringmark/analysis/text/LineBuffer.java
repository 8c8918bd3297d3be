package dev.ringmark.analysis.text;

import static dev.ringmark.analysis.text.DigitWords.DECIMAL_LIMIT;
import static java.nio.charset.StandardCharsets.UTF_8;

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
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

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
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
        return this;
    }

    public LineBuffer literal(Literal text) {
        int length = text.bytes.length;
        if (length > Literal.WORD_BYTES) {
            return bytes(text.bytes);
        }
        reserve(Literal.WORD_BYTES);
        byte[] target = bytes;
        int at = size;
        LONGS.set(target, at, text.firstWord);
        LONGS.set(target, at + Long.BYTES, text.secondWord);
        size = at + length;
        return this;
    }

    public LineBuffer decimal(long value, boolean signed) {
        long magnitude = value;
        if (value < 0) {
            if (!signed || value == Long.MIN_VALUE) {
                return ascii(signed ? Long.toString(value) : Long.toUnsignedString(value));
            }
            ascii('-');
            magnitude = -value;
        }
        if (magnitude < 10) {
            return ascii((char) ('0' + magnitude));
        }
        if (magnitude >= DECIMAL_LIMIT) {
            return longDecimal(magnitude);
        }
        long digits = DigitWords.decimal(magnitude);
        return lastDigits(digits, DigitWords.significant(digits));
    }

    /** Appends exactly {@code count} digits, at least one, of a number that is not negative and has no more. */
    public LineBuffer digits(long value, int count) {
        if (count <= Long.BYTES) {
            return lastDigits(DigitWords.decimal(value), count);
        }
        long high = value / DECIMAL_LIMIT;
        return digits(high, count - Long.BYTES).word(DigitWords.decimal(value - high * DECIMAL_LIMIT), Long.BYTES);
    }

    /** Appends all 16 digits. */
    public LineBuffer hex(long value) {
        return hex(value, 2 * Long.BYTES);
    }

    /** Appends the digits without leading zeros. */
    public LineBuffer shortHex(long value) {
        return hex(value, (Long.SIZE - Long.numberOfLeadingZeros(value | 1) + 3) / 4);
    }

    public LineBuffer hex(byte[] source, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            hex(source[i], 2);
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

    /** Needs another digit before them. */
    void cutTrailingZeros() {
        int end = size;
        while (bytes[end - 1] == '0') {
            end--;
        }
        size = end;
    }

    /** Appends that many of a little-endian word's bytes, with one store. */
    LineBuffer word(long word, int length) {
        reserve(Long.BYTES);
        int at = size;
        LONGS.set(bytes, at, word);
        size = at + length;
        return this;
    }

    private LineBuffer longDecimal(long value) {
        long high = value / DECIMAL_LIMIT;
        return decimal(high, true).word(DigitWords.decimal(value - high * DECIMAL_LIMIT), Long.BYTES);
    }

    private LineBuffer hex(long value, int count) {
        if (count > Long.BYTES) {
            lastDigits(DigitWords.hex((int) (value >>> Integer.SIZE)), count - Long.BYTES);
        }
        return lastDigits(DigitWords.hex((int) value), Math.min(count, Long.BYTES));
    }

    private LineBuffer lastDigits(long digits, int count) {
        return word(digits >>> (Long.SIZE - Byte.SIZE * count), count);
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
