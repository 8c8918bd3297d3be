package dev.ringmark.analysis.report;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;

/** Shortens and escapes traced text, and formats counts. */
final class Texts {
    static final int NAME_CHARS = 255;
    static final int SENTENCE_CHARS = 1000;

    /** Enough for a long value with the hash that tells it from others. */
    private static final int OPERATION_CHARS = 400;

    private Texts() {}

    static String cut(String text, int maxChars) {
        if (text.length() <= maxChars) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(maxChars - 1)) ? maxChars - 1 : maxChars) + "…";
    }

    /** Escapes control characters and bidirectional marks, as {@code print} does. */
    static String name(String text) {
        return Escapes.forTerminal(cut(text, NAME_CHARS));
    }

    static String operation(String label) {
        return Escapes.forTerminal(cut(label, OPERATION_CHARS));
    }

    static String sentence(String text) {
        return Escapes.forTerminal(cut(text, SENTENCE_CHARS));
    }

    /** For the content of an element, not for an attribute. */
    static String html(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    static String counted(long count, String noun) {
        return Labels.count(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
