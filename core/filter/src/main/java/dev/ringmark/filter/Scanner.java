package dev.ringmark.filter;

import dev.ringmark.format.Durations;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the words, symbols and constants of a filter or a trigger. Every read skips white space first. */
final class Scanner {
    private static final int MAX_NUMBER_CHARS = 40;
    private static final int MAX_EXPONENT = 400;

    private final String text;
    private final String what;
    private int index;

    /** {@code what} names the text in messages. */
    Scanner(String text, String what) {
        if (text.length() > Filter.MAX_CHARS) {
            throw new IllegalArgumentException("the " + what + " is longer than " + Filter.MAX_CHARS + " characters");
        }
        this.text = text;
        this.what = what;
    }

    /** The position of the next token, from 1. */
    int position() {
        while (index < text.length() && Character.isWhitespace(text.charAt(index))) {
            index++;
        }
        return index + 1;
    }

    boolean atEnd() {
        return position() > text.length();
    }

    boolean skip(String symbol) {
        boolean found = text.startsWith(symbol, position() - 1);
        index += found ? symbol.length() : 0;
        return found;
    }

    /** Ignores case, and does not match the start of a longer name. */
    boolean skipWord(String word) {
        boolean found = text.regionMatches(true, position() - 1, word, 0, word.length())
                && !isInName(charAt(index + word.length()));
        index += found ? word.length() : 0;
        return found;
    }

    /** Everything up to white space or a semicolon, which may be nothing. */
    String chunk() {
        int start = position() - 1;
        while (index < text.length() && !Character.isWhitespace(charAt(index)) && charAt(index) != ';') {
            index++;
        }
        return text.substring(start, index);
    }

    @Nullable
    String name() {
        int start = position() - 1;
        while (isInName(charAt(index)) || (index == start && charAt(index) == '$')) {
            index++;
        }
        return index == start ? null : text.substring(start, index);
    }

    @Nullable
    Literal literal() {
        char first = charAt(position() - 1);
        if (first == '"' || first == '\'') {
            return new Literal.Text(quoted(first));
        } else if (Character.isDigit(first) || "+-.".indexOf(first) >= 0) {
            return number();
        }
        for (Literal.Word word : Literal.Word.values()) {
            if (skipWord(word.name())) {
                return word;
            }
        }
        return null;
    }

    IllegalArgumentException expected(String wanted) {
        int position = position();
        String found =
                atEnd() ? "it ends" : "it has \"" + text.substring(index, Math.min(text.length(), index + 12)) + "\"";
        return mistake(position, wanted + " is expected, but " + found);
    }

    IllegalArgumentException mistake(int position, String cause) {
        return new IllegalArgumentException("at position " + position + " of the " + what + ", " + cause);
    }

    private Glob quoted(char quote) {
        int position = position();
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        for (index++; index < text.length(); index++) {
            char c = text.charAt(index);
            if (c == quote || c == '*') {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(c == '\\' ? escaped() : c);
            }
            if (c == quote) {
                index++;
                return Glob.ofParts(parts);
            }
        }
        throw mistake(position, "the text that starts here has no closing " + quote);
    }

    private char escaped() {
        int which = "\\*\"'ntr".indexOf(charAt(++index));
        if (which < 0) {
            throw mistake(index, "a backslash goes before one of \\ * \" ' n t r");
        }
        return "\\*\"'\n\t\r".charAt(which);
    }

    private Literal number() {
        int position = position();
        do {
            index++;
        } while (isInName(charAt(index)) || atExponentSign());
        String written = text.substring(position - 1, index);
        String digits = written.replace("_", "").toLowerCase(Locale.ROOT);
        try {
            if (digits.length() > MAX_NUMBER_CHARS) {
                throw new NumberFormatException();
            } else if (digits.matches("[+-]?0x\\p{XDigit}+")) {
                return new Literal.Numeric(new BigDecimal(new BigInteger(digits.replace("0x", ""), 16)));
            } else if (Character.isLetter(digits.charAt(digits.length() - 1))) {
                long nanos = Durations.parseNs(digits.startsWith("-") ? digits.substring(1) : digits);
                return new Literal.Elapsed(digits.startsWith("-") ? -nanos : nanos);
            }
            BigDecimal value = new BigDecimal(digits);
            // Rounding one with a huge exponent would take for ever.
            if (Math.abs((long) value.scale()) > MAX_EXPONENT) {
                throw new NumberFormatException();
            }
            return new Literal.Numeric(value);
        } catch (IllegalArgumentException e) {
            throw mistake(position, "\"" + written + "\" is not a number or a duration; put text in quotes");
        }
    }

    private boolean atExponentSign() {
        return "+-".indexOf(charAt(index)) >= 0 && "eE".indexOf(charAt(index - 1)) >= 0;
    }

    private char charAt(int at) {
        return at < text.length() ? text.charAt(at) : '\0';
    }

    private static boolean isInName(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '.';
    }
}
