package dev.ringmark.daemon.config;

import java.util.ArrayList;
import java.util.List;

/** Comments, quotes and lists in a value. Each method throws {@link IllegalArgumentException} for a wrong one. */
final class ConfigValues {
    private static final String CURLY_QUOTES = "“”„‘’";

    private ConfigValues() {}

    /**
     * Cuts off a comment, which starts after a space and outside quotes.
     *
     * @param marks the characters that start one
     */
    static String withoutComment(String text, String marks) {
        for (int i = 0; i < text.length(); i++) {
            if (opensQuote(text, i)) {
                i = closingQuote(text, i);
            } else if (marks.indexOf(text.charAt(i)) >= 0 && (i == 0 || ConfigText.isSpace(text.charAt(i - 1)))) {
                return ConfigText.trim(text.substring(0, i));
            }
        }
        return ConfigText.trim(text);
    }

    /** Removes quotes that enclose the whole text, and unescapes such quotes within it. */
    static String unquoted(String text) {
        if (!text.isEmpty() && CURLY_QUOTES.indexOf(text.charAt(0)) >= 0) {
            throw new IllegalArgumentException("it starts with the curly quote " + text.charAt(0) + "; use \" or none");
        } else if (!isQuoted(text)) {
            return text;
        }
        char quote = text.charAt(0);
        StringBuilder inner = new StringBuilder();
        for (int i = 1; i < text.length() - 1; i++) {
            boolean escape = text.charAt(i) == '\\';
            if (escape && text.charAt(i + 1) != quote) {
                inner.append('\\');
            }
            inner.append(text.charAt(escape ? ++i : i));
        }
        return inner.toString();
    }

    /** Unquotes a value and rejects any other quote, which would silently become part of a name. */
    static String plain(String text) {
        String value = ConfigText.trim(unquoted(text));
        for (int i = 0; !isQuoted(text) && i < value.length(); i++) {
            if (opensQuote(value, i)) {
                throw new IllegalArgumentException("quotes go around a whole value, unlike those in " + text);
            }
        }
        return value;
    }

    /** The items of {@code a, b}, {@code "a, b"}, {@code "a", "b"} or {@code ["a", "b"]}. */
    static List<String> items(String text) {
        String list = unquoted(text);
        if (list.startsWith("[") != list.endsWith("]")) {
            throw new IllegalArgumentException("a list's [ and ] go on one line, unlike in " + text);
        }
        List<String> items = new ArrayList<>();
        for (String written : (list.startsWith("[") ? list.substring(1, list.length() - 1) : list).split(",", -1)) {
            String item = plain(ConfigText.trim(written));
            if (!item.isEmpty()) {
                items.add(item);
            }
        }
        return items;
    }

    private static boolean isQuoted(String text) {
        return !text.isEmpty() && opensQuote(text, 0) && closingQuote(text, 0) == text.length() - 1;
    }

    /** An apostrophe within a word does not open a quote. */
    private static boolean opensQuote(String text, int index) {
        char c = text.charAt(index);
        return c == '"' || (c == '\'' && (index == 0 || !Character.isLetterOrDigit(text.charAt(index - 1))));
    }

    private static int closingQuote(String text, int opening) {
        for (int i = opening + 1; i < text.length(); i++) {
            if (text.charAt(i) == text.charAt(opening)) {
                return i;
            } else if (text.charAt(i) == '\\') {
                i++;
            }
        }
        throw new IllegalArgumentException(
                "the " + text.charAt(opening) + " at position " + (opening + 1) + " is never closed");
    }
}
