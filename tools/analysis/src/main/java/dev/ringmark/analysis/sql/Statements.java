package dev.ringmark.analysis.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits SQL at its semicolons. The driver would run all but the last statement as soon as it is asked to check them. */
final class Statements {
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$");

    private Statements() {}

    /** Leaves out those that have only comments. What is not closed runs to the end, for DuckDB to refuse. */
    static List<String> split(String sql) {
        List<String> statements = new ArrayList<>();
        int start = 0;
        boolean hasCode = false;
        for (int at = 0; at <= sql.length(); ) {
            if (at == sql.length() || sql.charAt(at) == ';') {
                if (hasCode) {
                    statements.add(sql.substring(start, at).strip());
                }
                hasCode = false;
                start = ++at;
            } else if (sql.startsWith("--", at)) {
                at = after(sql, "\n", at);
            } else if (sql.startsWith("/*", at)) {
                int end = afterComment(sql, at);
                hasCode |= end < 0;
                at = end < 0 ? sql.length() : end;
            } else {
                hasCode |= !Character.isWhitespace(sql.charAt(at));
                at = afterToken(sql, at);
            }
        }
        return statements;
    }

    private static int afterToken(String sql, int start) {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"') {
            return after(sql, String.valueOf(first), start + 1);
        }
        if (sql.regionMatches(true, start, "e'", 0, 2)) {
            return afterEscapedText(sql, start + 2);
        }
        if (first == '$') {
            Matcher tag = DOLLAR_QUOTE.matcher(sql).region(start, sql.length());
            return tag.lookingAt() ? after(sql, tag.group(), tag.end()) : start + 1;
        }
        int end = start + 1;
        while (isWordPart(first) && end < sql.length() && isWordPart(sql.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$';
    }

    private static int afterEscapedText(String sql, int start) {
        for (int at = start; at < sql.length(); at++) {
            if (sql.charAt(at) == '\\' || sql.startsWith("''", at)) {
                at++;
            } else if (sql.charAt(at) == '\'') {
                return at + 1;
            }
        }
        return sql.length();
    }

    /** Comments nest. Returns -1 if it is not closed. */
    private static int afterComment(String sql, int start) {
        int depth = 0;
        for (int at = start; at < sql.length(); at++) {
            if (sql.startsWith("/*", at)) {
                depth++;
                at++;
            } else if (sql.startsWith("*/", at)) {
                at++;
                if (--depth == 0) {
                    return at + 1;
                }
            }
        }
        return -1;
    }

    private static int after(String sql, String closing, int from) {
        int at = sql.indexOf(closing, from);
        return at < 0 ? sql.length() : at + closing.length();
    }
}
