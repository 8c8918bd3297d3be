package dev.ringmark.agent.methods;

import java.nio.charset.StandardCharsets;

/** Turns a method's name into a valid event name. The JVM allows longer names and more characters. */
final class SpanNames {
    private static final int MAX_BYTES = 255;
    private static final String CUT = "...";

    private SpanNames() {}

    /** Keeps the end, which has the class and the method. */
    static String fit(String name) {
        StringBuilder printable = new StringBuilder();
        name.codePoints().forEach(c -> printable.appendCodePoint(isFit(c) ? c : '_'));
        String whole = printable.toString();
        if (bytesOf(whole) <= MAX_BYTES) {
            return whole;
        }
        String end = whole.substring(Math.max(0, whole.length() - MAX_BYTES));
        while (bytesOf(CUT + end) > MAX_BYTES || Character.isLowSurrogate(end.charAt(0))) {
            end = end.substring(1);
        }
        return CUT + end;
    }

    private static boolean isFit(int c) {
        return Character.isLetterOrDigit(c) || "._$:-".indexOf(c) >= 0;
    }

    private static int bytesOf(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
