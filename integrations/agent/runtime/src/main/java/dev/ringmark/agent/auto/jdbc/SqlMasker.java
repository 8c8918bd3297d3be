package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.jdbc.SqlScanner.Token;
import org.jspecify.annotations.Nullable;

/**
 * Makes an operation of a statement. Literals become {@code ?}, comments go, white space is made uniform, and the
 * repeats in a list or among rows are dropped. An ellipsis stands for what is too long, or might be inside a literal.
 */
final class SqlMasker {
    /** Bounds the time for one statement. */
    static final int MAX_SCANNED_CHARS = 64 * 1024;

    static final int MAX_CHARS = 1000;

    private static final String ELLIPSIS = "…";

    /** A long query's tables and conditions come after its columns. */
    private static final int TAIL_CHARS = 400;

    private final StringBuilder text = new StringBuilder();
    private final SqlScanner scanner;
    private Group group = new Group(null, 0, false);
    private int firstString = Integer.MAX_VALUE;
    private boolean needsSpace;
    private boolean followsIn;
    private boolean mayHavePassword;

    /** What a pair of parentheses or brackets encloses, or the whole statement. Positions are in the masked text. */
    private static final class Group {
        final @Nullable Group outer;
        final int start;
        final boolean isList;

        /** The last item of a list, or else the last group inside this one. Empty before the first. */
        int previousStart;

        int previousEnd;

        Group(@Nullable Group outer, int start, boolean isList) {
            this.outer = outer;
            this.start = start;
            this.isList = isList;
        }
    }

    private SqlMasker(SqlScanner scanner) {
        this.scanner = scanner;
    }

    static String mask(String sql, SqlDialect dialect) {
        boolean isWhole = sql.length() <= MAX_SCANNED_CHARS;
        SqlScanner scanner = new SqlScanner(isWhole ? sql : sql.substring(0, MAX_SCANNED_CHARS), dialect);
        return shortened(new SqlMasker(scanner).run(isWhole));
    }

    /** Leaves out the middle of a text that is too long. */
    static String shortened(String masked) {
        if (masked.length() <= MAX_CHARS) {
            return masked;
        }
        int head = MAX_CHARS - TAIL_CHARS - ELLIPSIS.length();
        int tail = masked.length() - TAIL_CHARS;
        return masked.substring(0, Character.isLowSurrogate(masked.charAt(head)) ? head - 1 : head)
                + ELLIPSIS
                + masked.substring(Character.isLowSurrogate(masked.charAt(tail)) ? tail + 1 : tail);
    }

    private String run(boolean isWhole) {
        while (true) {
            Token token = scanner.next();
            switch (token) {
                case SPACE -> needsSpace = true;
                case SYMBOL -> symbol(scanner.firstChar());
                case QUOTED_NAME -> scanner.appendTo(spaced());
                case VALUE -> spaced().append('?');
                case STRING -> {
                    firstString = Math.min(firstString, text.length());
                    spaced().append('?');
                }
                case WORD -> {
                    word();
                    // Some dialects take a password as a name, with or without quotes.
                    if (mayHavePassword && (scanner.is("password") || scanner.is("identified"))) {
                        return cutAt(firstString);
                    }
                }
                case AMBIGUOUS -> {
                    return cutAt(text.length());
                }
                case MALFORMED -> {
                    return cutAt(firstString);
                }
                case END -> {
                    return isWhole ? text.toString() : cutAt(firstString);
                }
            }
            followsIn = token == Token.SPACE ? followsIn : scanner.is("in");
        }
    }

    private void word() {
        mayHavePassword |= (text.isEmpty() || endsWith(';'))
                && (scanner.is("create") || scanner.is("alter") || scanner.is("grant") || scanner.is("set"));
        if (scanner.is("true") || scanner.is("false") || (scanner.is("null") && (endsWith('(') || endsWith(',')))) {
            spaced().append('?');
        } else {
            scanner.appendTo(spaced());
        }
    }

    private void symbol(char symbol) {
        switch (symbol) {
            case '(', '[' -> {
                group = new Group(group, spaced().length(), followsIn || symbol == '[');
                text.append(symbol);
            }
            case ')', ']' -> {
                endItem();
                text.append(symbol);
                needsSpace = false;
                Group closed = group;
                group = closed.outer == null ? closed : closed.outer;
                if (closed.outer != null && !group.isList) {
                    dropIfRepeated(closed.start);
                }
            }
            case ',' -> {
                endItem();
                text.append(symbol);
                needsSpace = true;
            }
            default -> spaced().append(symbol);
        }
    }

    private void endItem() {
        if (group.isList) {
            dropIfRepeated(group.previousEnd == 0 ? group.start + 1 : group.previousEnd + ", ".length());
        }
    }

    /** Drops the text from there on, with the comma before it, if the same comes just before that comma. */
    private void dropIfRepeated(int start) {
        int length = text.length() - start;
        boolean isRepeated = group.previousEnd > 0
                && start == group.previousEnd + ", ".length()
                && text.charAt(group.previousEnd) == ','
                && length == group.previousEnd - group.previousStart;
        for (int i = 0; isRepeated && i < length; i++) {
            isRepeated = text.charAt(start + i) == text.charAt(group.previousStart + i);
        }
        if (isRepeated) {
            text.setLength(group.previousEnd);
            firstString = firstString == Integer.MAX_VALUE ? firstString : Math.min(firstString, text.length());
        } else {
            group.previousStart = start;
            group.previousEnd = text.length();
        }
    }

    /** The text, ready for the next token. */
    private StringBuilder spaced() {
        if (needsSpace && !text.isEmpty() && !endsWith('(') && !endsWith('[')) {
            text.append(' ');
        }
        needsSpace = false;
        return text;
    }

    private boolean endsWith(char last) {
        return !text.isEmpty() && text.charAt(text.length() - 1) == last;
    }

    private String cutAt(int length) {
        text.setLength(Math.min(length, text.length()));
        needsSpace = true;
        return spaced().append(ELLIPSIS).toString();
    }
}
