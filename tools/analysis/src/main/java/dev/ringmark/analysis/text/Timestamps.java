package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Writes times as RFC 3339 in UTC with nine decimals. The calendar is consulted once a second, not once an event. */
public final class Timestamps {
    public static final long NS_PER_SECOND = 1_000_000_000L;

    private static final int DECIMALS = 9;

    private long second = Long.MIN_VALUE;
    private byte[] upToFraction = {};

    public static String format(long epochNs) {
        String fraction = Long.toString(NS_PER_SECOND + Math.floorMod(epochNs, NS_PER_SECOND));
        return upToFraction(Math.floorDiv(epochNs, NS_PER_SECOND)) + fraction.substring(1) + "Z";
    }

    public void append(LineBuffer line, long epochNs) {
        long wholeSeconds = Math.floorDiv(epochNs, NS_PER_SECOND);
        if (wholeSeconds != second) {
            second = wholeSeconds;
            upToFraction = upToFraction(wholeSeconds).getBytes(US_ASCII);
        }
        line.bytes(upToFraction)
                .digits(epochNs - wholeSeconds * NS_PER_SECOND, DECIMALS)
                .ascii('Z');
    }

    private static String upToFraction(long epochSecond) {
        // A nonzero fraction makes toString include the seconds even at a whole minute.
        String text = LocalDateTime.ofInstant(Instant.ofEpochSecond(epochSecond, 1), ZoneOffset.UTC)
                .toString();
        return text.substring(0, text.length() - DECIMALS);
    }
}
