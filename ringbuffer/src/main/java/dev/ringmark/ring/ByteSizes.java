package dev.ringmark.ring;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people type and read them. Every unit is a power of 1024. */
public final class ByteSizes {
    private static final String PREFIXES = "KMGT";

    private ByteSizes() {}

    /** Reads {@code 65536}, {@code 64k}, {@code 64 MB}, {@code 1.5GiB} and the like. */
    public static long parse(String text) {
        Matcher size = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)\\s*(?:([KMGT])I?)?B?")
                .matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a size; write it like 512k or 64MiB");
        }
        int shift = size.group(2) == null ? 0 : 10 * (PREFIXES.indexOf(size.group(2)) + 1);
        BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << shift));
        return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " bytes";
        }
        int power = Math.min((Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10, PREFIXES.length());
        long tenths = Math.round(10.0 * bytes / (1L << (10 * power)));
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + " " + PREFIXES.charAt(power - 1) + "iB";
    }
}
