package dev.ringmark.agent.auto.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes random statements as each server would read them, with a Z or a 7 only inside literals and comments. */
class SqlMaskerPropertyTest {
    private static final int STATEMENTS = 4000;
    private static final List<String> CONTENT = List.of(
            "Z", " Z ", " Z ", " ", "'", "'", "\"", "\\", "\\", "`", "--", "/*", "*/", "#", "//", "$", "$$", "[", "]",
            "\n", "\r", ",", "(", ")", "q", "E");
    private static final List<String> CODE = List.of("select", "a", "t1.b", "=", ",", "(", ")", "in (", "-", "?");
    private static final List<String> NUMBERS = List.of("7", "-7", "7.7", ".7", "7e7", "7E-7", "0x7Z", "7_7");

    private final Random random = new Random(17);

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "UNKNOWN")
    void noLiteralOrCommentShowsWhateverTheServersSettings(SqlDialect server) {
        int whole = 0;
        for (int i = 0; i < STATEMENTS; i++) {
            String sql = statement(server, random.nextBoolean());
            String masked = SqlMasker.mask(sql, server);

            assertThat(masked).as("%s", sql).doesNotContain("Z", "7");
            assertThat(SqlMasker.mask(sql, SqlDialect.UNKNOWN)).as("%s", sql).doesNotContain("Z", "7");
            whole += masked.endsWith("end") ? 1 : 0;
        }
        assertThat(whole).as("statements that are shown to their end").isGreaterThan(STATEMENTS / 2);
    }

    @Test
    void anyTextIsMaskedWithoutAFailure() {
        for (int i = 0; i < STATEMENTS; i++) {
            String noise = content() + pick(CODE) + content() + pick(CODE) + content();
            for (SqlDialect dialect : SqlDialect.values()) {
                assertThat(SqlMasker.mask(noise, dialect)).as("%s", noise).hasSizeLessThan(2 * noise.length() + 3);
            }
        }
    }

    private String statement(SqlDialect server, boolean hasOtherSettings) {
        List<UnaryOperator<String>> forms = forms(server, hasOtherSettings);
        StringBuilder sql = new StringBuilder();
        for (int parts = random.nextInt(8); parts >= 0; parts--) {
            sql.append(random.nextBoolean() ? pick(CODE) : pick(forms).apply(content()))
                    .append(' ');
        }
        return sql.append("end").toString();
    }

    private List<UnaryOperator<String>> forms(SqlDialect server, boolean hasOtherSettings) {
        boolean escapes =
                server == SqlDialect.MYSQL ? !hasOtherSettings : server == SqlDialect.POSTGRESQL && hasOtherSettings;
        boolean nests = server == SqlDialect.POSTGRESQL
                || server == SqlDialect.SQL_SERVER
                || (server == SqlDialect.H2 && hasOtherSettings);
        List<UnaryOperator<String>> forms = new ArrayList<>();
        forms.add(text -> pick(NUMBERS));
        forms.add(text -> quoted(text, "'", escapes));
        forms.add(text -> "N" + quoted(text, "'", escapes));
        forms.add(text -> "-- " + oneLine(text));
        forms.add(text -> {
            String inner = text.replace("*", "");
            return "/* " + inner + " /* Z */" + (nests ? " " + inner + " */" : "");
        });
        forms.add(text -> "/* " + text.replace("*", "") + " */");
        switch (server) {
            case POSTGRESQL -> {
                forms.add(text -> "E" + quoted(text, "'", true));
                forms.add(text -> "$tag$" + text + "$tag$");
            }
            case H2 -> {
                forms.add(text -> "$$" + text.replace("$", "") + "$$");
                forms.add(text -> "//" + oneLine(text));
            }
            case MYSQL -> {
                forms.add(text -> quoted(text, "\"", escapes));
                forms.add(text -> "#" + oneLine(text));
                forms.add(text -> quoted(text.replace("Z", ""), "`", false));
            }
            case ORACLE -> forms.add(text -> "q'[" + text.replace("]", "] ") + "]'");
            case SQL_SERVER -> forms.add(text -> "[" + text.replace("Z", "").replace("]", "]]") + "]");
            case UNKNOWN -> throw new IllegalArgumentException("no server has that dialect");
        }
        if (server.has(SqlDialect.Feature.DOUBLE_QUOTED_NAMES)) {
            forms.add(text -> quoted(text.replace("Z", ""), "\"", false));
        }
        return forms;
    }

    private String quoted(String text, String quote, boolean escapes) {
        String escapedQuote = (escapes && random.nextBoolean() ? "\\" : quote) + quote;
        return quote + (escapes ? text.replace("\\", "\\\\") : text).replace(quote, escapedQuote) + quote;
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ') + "\n";
    }

    private String content() {
        StringBuilder text = new StringBuilder();
        for (int pieces = random.nextInt(6); pieces > 0; pieces--) {
            text.append(pick(CONTENT));
        }
        return text.toString();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
