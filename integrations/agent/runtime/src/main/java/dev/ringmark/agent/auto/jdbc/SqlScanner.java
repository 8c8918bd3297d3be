package dev.ringmark.agent.auto.jdbc;

import dev.ringmark.agent.auto.jdbc.SqlDialect.Feature;
import java.util.List;

/** Splits SQL into tokens, in linear time. It gives up wherever a server might read the text in another way. */
final class SqlScanner {
    enum Token {
        WORD,
        QUOTED_NAME,
        SYMBOL,
        /** White space or a comment. */
        SPACE,
        STRING,
        /** A number or a placeholder. */
        VALUE,
        END,
        /** Any of the text from this token on may be inside a literal. */
        AMBIGUOUS,
        /** The quotes do not pair up, so any of the text from the first string on may be inside a literal. */
        MALFORMED
    }

    private static final List<String> STRING_PREFIXES = List.of("e", "n", "x", "b", "r");

    /** Each can hide a quote. */
    private static final List<String> OPENERS = List.of("'", "\"", "`", "[", "$", "--", "/*", "//", "#");

    private final String sql;
    private final SqlDialect dialect;
    private int start;
    private int end;
    private boolean expectsOperand;
    private boolean hasBackslashQuote;

    SqlScanner(String sql, SqlDialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
    }

    Token next() {
        start = end;
        Token token = start == sql.length() ? Token.END : scan(sql.charAt(end++));
        if (token != Token.SPACE) {
            expectsOperand = token == Token.SYMBOL && at(start) != ')' && at(start) != ']';
        }
        return token == Token.AMBIGUOUS && hasBackslashQuote ? Token.MALFORMED : token;
    }

    char firstChar() {
        return at(start);
    }

    /** Whether the token is that, in either case. */
    boolean is(String word) {
        return end - start == word.length() && sql.regionMatches(true, start, word, 0, word.length());
    }

    void appendTo(StringBuilder text) {
        text.append(sql, start, end);
    }

    private Token scan(char first) {
        if (startsNumber(start) || (expectsOperand && (first == '-' || first == '+') && startsNumber(end))) {
            return number();
        } else if (Character.isLetter(first) || first == '_') {
            return word();
        }
        return switch (first) {
            case '\'' -> string(first, dialect.has(Feature.BACKSLASH_ESCAPES));
            case '"' ->
                dialect.has(Feature.DOUBLE_QUOTED_NAMES)
                        ? quotedName(first)
                        : string(first, dialect.has(Feature.BACKSLASH_ESCAPES));
            case '`' -> quotedName(first);
            case '[' -> dialect.has(Feature.BRACKETED_NAMES) ? bracket() : Token.SYMBOL;
            case '?' -> Character.isDigit(at(end)) ? number() : Token.VALUE;
            case '$' -> startsNumber(end) ? number() : dollarQuote();
            // MySQL reads two minus signs unless white space follows.
            case '-' ->
                at(end) == '-' ? lineComment(at(end + 1) <= ' ' || !dialect.has(Feature.HASH_COMMENTS)) : Token.SYMBOL;
            case '#' -> dialect.has(Feature.HASH_COMMENTS) ? lineComment(dialect != SqlDialect.UNKNOWN) : Token.SYMBOL;
            case '/' -> slash();
            case '\\' -> Token.MALFORMED;
            default -> first <= ' ' ? Token.SPACE : first <= '~' ? Token.SYMBOL : Token.AMBIGUOUS;
        };
    }

    private boolean startsNumber(int index) {
        return Character.isDigit(at(at(index) == '.' ? index + 1 : index));
    }

    /** Takes letters too, for bases, exponents and suffixes. */
    private Token number() {
        while (isWordPart(at(end)) || at(end) == '.' || isSignOfExponent(end)) {
            end++;
        }
        return at(end) == '\'' ? Token.AMBIGUOUS : Token.VALUE;
    }

    private boolean isSignOfExponent(int index) {
        return (at(index) == '-' || at(index) == '+')
                && (at(index - 1) == 'e' || at(index - 1) == 'E')
                && Character.isDigit(at(index + 1));
    }

    private Token word() {
        while (isWordPart(at(end)) || (at(end) == '$' && at(end + 1) != '$')) {
            end++;
        }
        if (at(end) != '\'') {
            return Token.WORD;
        } else if (is("q") || is("nq")) {
            return dialect.has(Feature.Q_QUOTES) ? qQuote() : Token.AMBIGUOUS;
        }
        for (String prefix : STRING_PREFIXES) {
            if (is(prefix)) {
                boolean escapes = dialect.has(Feature.BACKSLASH_ESCAPES) || is("e");
                return string(sql.charAt(end++), escapes);
            }
        }
        return Token.WORD;
    }

    private Token string(char quote, boolean escapes) {
        if (dialect == SqlDialect.UNKNOWN && at(end) == quote && at(end + 1) == quote) {
            // Some dialects have triple quotes.
            return Token.AMBIGUOUS;
        }
        while (end < sql.length()) {
            char c = sql.charAt(end++);
            if (c == '\\' && at(end) == quote) {
                if (!hasBackslashQuote && !misreadingWouldShow(quote)) {
                    return Token.AMBIGUOUS;
                }
                hasBackslashQuote = true;
                end += escapes ? 1 : 0;
            } else if ((c == '\\' || c == quote) && at(end) == c) {
                end++;
            } else if (c == quote) {
                // As in 'O'Brien', from a program that does not escape its values.
                return isWordPart(at(end)) ? Token.MALFORMED : Token.STRING;
            }
        }
        return Token.MALFORMED;
    }

    /**
     * The server's settings decide whether a backslash escapes a quote. The wrong guess swaps strings and code from
     * there on, and so meets a stray backslash or an open string, unless something else hides a quote.
     */
    private boolean misreadingWouldShow(char quote) {
        for (String opener : OPENERS) {
            if (opener.charAt(0) != quote && sql.indexOf(opener, end) >= 0) {
                return false;
            }
        }
        return dialect != SqlDialect.UNKNOWN;
    }

    private Token qQuote() {
        char opening = at(end + 1);
        int pair = "[({<".indexOf(opening);
        return stringUntil((pair < 0 ? opening : "])}>".charAt(pair)) + "'", end + 2);
    }

    private Token dollarQuote() {
        int tagEnd = end;
        while (isWordPart(at(tagEnd))) {
            tagEnd++;
        }
        if (at(tagEnd) != '$') {
            return Token.SYMBOL;
        }
        return dialect.has(Feature.DOLLAR_QUOTES)
                ? stringUntil(sql.substring(start, tagEnd + 1), tagEnd + 1)
                : Token.AMBIGUOUS;
    }

    private Token stringUntil(String closing, int from) {
        int found = sql.indexOf(closing, from);
        if (found < 0) {
            return Token.MALFORMED;
        }
        end = found + closing.length();
        return Token.STRING;
    }

    private Token quotedName(char quote) {
        while (end < sql.length() && at(end) != '\'' && at(end) != '\\') {
            if (sql.charAt(end++) == quote) {
                return Token.QUOTED_NAME;
            }
        }
        return Token.AMBIGUOUS;
    }

    /** It begins a name or an array. That matters only if what it encloses would begin something else. */
    private Token bracket() {
        int index = end;
        while (index < sql.length() && "'\"`[]$-/#".indexOf(at(index)) < 0) {
            index++;
        }
        return at(index) == ']' && at(index + 1) != ']' ? Token.SYMBOL : Token.AMBIGUOUS;
    }

    private Token slash() {
        if (at(end) == '*') {
            return blockComment();
        }
        return at(end) == '/' && dialect.has(Feature.SLASH_COMMENTS)
                ? lineComment(dialect != SqlDialect.UNKNOWN)
                : Token.SYMBOL;
    }

    /** If it may be code instead, it is skipped only if no string or comment can begin in it. */
    private Token lineComment(boolean isCertain) {
        for (; end < sql.length() && at(end) != '\n'; end++) {
            // Some dialects end a line at a lone carriage return.
            if ((at(end) == '\r' && at(end + 1) != '\n') || (!isCertain && "'\"`[$*".indexOf(at(end)) >= 0)) {
                return Token.AMBIGUOUS;
            }
        }
        return Token.SPACE;
    }

    private Token blockComment() {
        end++;
        // The server parses hints, and MySQL runs what is in /*! */, so a string in them may hold the comment's end.
        boolean isParsed = at(end) == '+' || at(end) == '!' || sql.startsWith("M!", end);
        for (int depth = 1; end < sql.length(); ) {
            char c = sql.charAt(end++);
            if (c == '*' && at(end) == '/') {
                end++;
                if (--depth == 0) {
                    return Token.SPACE;
                }
            } else if (c == '/' && at(end) == '*' && !dialect.has(Feature.FLAT_COMMENTS)) {
                if (!dialect.has(Feature.NESTED_COMMENTS)) {
                    break;
                }
                end++;
                depth++;
            } else if (isParsed && (c == '\'' || c == '"')) {
                break;
            }
        }
        return Token.AMBIGUOUS;
    }

    private char at(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_';
    }
}
