package dev.ringmark;

import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The 128 bits that name one request, as in W3C Trace Context and OpenTelemetry. All zeros is {@link #NONE}. */
public record TraceId(long high, long low) {
    /** Outside any request. */
    public static final TraceId NONE = new TraceId(0, 0);

    private static final int HALF_DIGITS = 16;
    private static final int DIGITS = 32;
    private static final int UUID_CHARS = 36;
    private static final int TRACEPARENT_CHARS = 55;
    private static final int TRACEPARENT_ID_START = 3;

    /** A new id. It is unique, but not secret. */
    public static TraceId random() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new TraceId(random.nextLong(), random.nextLong(1, Long.MAX_VALUE));
    }

    public static TraceId of(UUID id) {
        return new TraceId(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    /**
     * Reads 32 or 16 hex digits, a UUID or a {@code traceparent} header. Any other text, such as {@code req-17}, is
     * hashed, and {@code ringmark print --trace-id} finds it by the same text. Null or blank text gives {@link #NONE}.
     */
    public static TraceId of(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return NONE;
        }
        String given = text.strip();
        String digits = digitsIn(given);
        if ((digits.length() != DIGITS && digits.length() != HALF_DIGITS) || !isHex(digits)) {
            return hashOf(given);
        }
        int lowStart = digits.length() - HALF_DIGITS;
        return new TraceId(
                HexFormat.fromHexDigitsToLong(digits, 0, lowStart),
                HexFormat.fromHexDigitsToLong(digits, lowStart, digits.length()));
    }

    /** The 32 hex digits. */
    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }

    private static String digitsIn(String text) {
        int idEnd = TRACEPARENT_ID_START + DIGITS;
        if (text.length() >= TRACEPARENT_CHARS
                && text.charAt(TRACEPARENT_ID_START - 1) == '-'
                && text.charAt(idEnd) == '-') {
            return text.substring(TRACEPARENT_ID_START, idEnd);
        }
        return text.length() == UUID_CHARS ? text.replace("-", "") : text;
    }

    private static boolean isHex(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Stored traces are searched by this hash, so it must never change; trace-format.md specifies it. */
    private static TraceId hashOf(String text) {
        long high = 0;
        long low = 0;
        for (int i = 0; i < text.length(); i++) {
            low = mix(low + text.charAt(i) + 1);
            high = mix(high + low);
        }
        return new TraceId(high, low | 1);
    }

    private static long mix(long value) {
        long product = value * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 32);
    }
}
