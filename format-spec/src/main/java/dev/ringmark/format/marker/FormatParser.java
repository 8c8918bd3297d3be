package dev.ringmark.format.marker;

import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldNames;
import dev.ringmark.format.FieldType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one format string from left to right. */
final class FormatParser {
    private static final String FLAGS = "-+ 0#,('";
    private static final String LENGTHS = "hlLqjzZt";
    private static final String SIGNED = "di";
    private static final String UNSIGNED = "uxXop";
    private static final String REALS = "fFeEgGaA";

    private final String format;
    private final FieldNames names = new FieldNames();
    private final List<Conversion> conversions = new ArrayList<>();
    private final StringBuilder literal = new StringBuilder();
    private int position;

    FormatParser(String format) {
        this.format = format;
    }

    MarkerFormat parse() {
        if (format.length() > MarkerFormat.MAX_LENGTH) {
            throw new IllegalArgumentException("the format is longer than " + MarkerFormat.MAX_LENGTH + " characters");
        }
        while (position < format.length()) {
            if (skip("%%")) {
                literal.append('%');
            } else if (skip("%n")) {
                literal.append('\n');
            } else if (atStoredType()) {
                readConversion(readStoredType());
            } else if (peek(position) == '%') {
                readConversion(null);
            } else {
                literal.append(format.charAt(position++));
            }
        }
        return new MarkerFormat(conversions, literal.toString());
    }

    /** Any other {@code #} is text, as in {@code order #%d} and {@code ##}. */
    private boolean atStoredType() {
        if (peek(position) != '#') {
            return false;
        }
        int sizeStart = peek(position + 1) == 'n' ? position + 2 : position + 1;
        int letter = sizeStart;
        while (isDigit(peek(letter))) {
            letter++;
        }
        return Character.isLetter(peek(letter)) && peek(letter + 1) == '%' && "%n".indexOf(peek(letter + 2)) < 0;
    }

    private FieldType readStoredType() {
        int start = position++;
        boolean bigEndian = skip("n");
        int size = readNumber();
        char letter = format.charAt(position++);
        if (letter == 's' && size == Conversion.NONE && !bigEndian) {
            return FieldType.TEXT;
        }
        int bytes = size == Conversion.NONE ? Long.BYTES : size;
        if (REALS.indexOf(letter) >= 0 && !bigEndian && (bytes == Float.BYTES || bytes == Double.BYTES)) {
            return new FieldType.Real(bytes);
        }
        if ((isInteger(letter) || letter == 'c') && Integer.bitCount(bytes) == 1 && bytes <= Long.BYTES) {
            return new FieldType.Int(bytes, SIGNED.indexOf(letter) >= 0, bigEndian, base(letter));
        }
        throw mistake(start, "is not a stored type; write a size of 1, 2, 4 or 8 and a conversion, as in #4d or #8f");
    }

    private void readConversion(@Nullable FieldType stored) {
        int start = position++;
        String flags = readAnyOf(FLAGS);
        int width = readNumber();
        int precision = skip(".") ? Math.max(0, readNumber()) : Conversion.NONE;
        String length = readAnyOf(LENGTHS);
        if (position == format.length()) {
            throw mistake(start, "is not finished; write %% for a percent sign");
        }
        char letter = format.charAt(position++);
        FieldType shown = typeOf(letter, length);
        if (shown == null || (length.length() > 1 && !length.equals("hh") && !length.equals("ll"))) {
            throw mistake(
                    start, "is not a conversion; use %d, %u, %x, %o, %p, %f, %b, %c or %s, or %% for a percent sign");
        }
        if (Math.max(width, precision) > MarkerFormat.MAX_WIDTH) {
            throw mistake(start, "has a width or precision above " + MarkerFormat.MAX_WIDTH);
        }
        if (conversions.size() == EventType.MAX_FIELDS) {
            throw mistake(start, "is one field more than the limit of " + EventType.MAX_FIELDS);
        }
        FieldType type = stored == null ? shown : combine(stored, shown, letter, start);
        String textBefore = literal.toString();
        Field field = new Field(names.claim(FieldLabels.find(textBefore, !conversions.isEmpty())), type);
        conversions.add(new Conversion(
                textBefore, field, flags, width, precision, letter, stored != null || !length.isEmpty()));
        literal.setLength(0);
    }

    private FieldType combine(FieldType stored, FieldType shown, char letter, int start) {
        if (stored instanceof FieldType.Int integer && (shown instanceof FieldType.Int || letter == 'c')) {
            int base = base(letter) == 10 ? integer.base() : base(letter);
            return new FieldType.Int(integer.fixedBytes(), integer.signed(), integer.bigEndian(), base);
        }
        if (stored.getClass() != shown.getClass()) {
            throw mistake(start, "cannot show the stored type before it");
        }
        return stored;
    }

    private static @Nullable FieldType typeOf(char letter, String length) {
        if (isInteger(letter)) {
            int bytes = length.equals("hh") ? Byte.BYTES : length.equals("h") ? Short.BYTES : Long.BYTES;
            return new FieldType.Int(bytes, SIGNED.indexOf(letter) >= 0, false, base(letter));
        }
        if (REALS.indexOf(letter) >= 0) {
            return length.isEmpty() || length.equalsIgnoreCase("l") ? new FieldType.Real(Double.BYTES) : null;
        }
        if (!length.isEmpty() && !length.equals("l")) {
            return null;
        }
        return switch (letter) {
            case 'b', 'B' -> FieldType.BOOL;
            case 's', 'S', 'c' -> FieldType.TEXT;
            default -> null;
        };
    }

    private static boolean isInteger(char letter) {
        return SIGNED.indexOf(letter) >= 0 || UNSIGNED.indexOf(letter) >= 0;
    }

    private static int base(char letter) {
        return switch (letter) {
            case 'x', 'X', 'p' -> 16;
            case 'o' -> 8;
            default -> 10;
        };
    }

    /** Stops growing past the widest allowed value, so that no run of digits overflows. */
    private int readNumber() {
        int value = Conversion.NONE;
        while (isDigit(peek(position))) {
            value = Math.min(MarkerFormat.MAX_WIDTH + 1, Math.max(0, value) * 10 + format.charAt(position++) - '0');
        }
        return value;
    }

    private String readAnyOf(String characters) {
        int start = position;
        while (characters.indexOf(peek(position)) >= 0) {
            position++;
        }
        return format.substring(start, position);
    }

    private boolean skip(String text) {
        boolean found = format.startsWith(text, position);
        if (found) {
            position += text.length();
        }
        return found;
    }

    private char peek(int index) {
        return index < format.length() ? format.charAt(index) : '\0';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private IllegalArgumentException mistake(int start, String what) {
        return new IllegalArgumentException(
                "\"" + format.substring(start, position) + "\" at position " + (start + 1) + " of the format " + what);
    }
}
