package dev.ringmark.agent.auto.jdbc;

import static dev.ringmark.agent.auto.jdbc.SqlDialect.H2;
import static dev.ringmark.agent.auto.jdbc.SqlDialect.MYSQL;
import static dev.ringmark.agent.auto.jdbc.SqlDialect.ORACLE;
import static dev.ringmark.agent.auto.jdbc.SqlDialect.POSTGRESQL;
import static dev.ringmark.agent.auto.jdbc.SqlDialect.SQL_SERVER;
import static dev.ringmark.agent.auto.jdbc.SqlDialect.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlMaskerTest {
    /** In all dialects, unless some are given. */
    private static void check(String sql, String expected, SqlDialect... dialects) {
        for (SqlDialect dialect : dialects.length == 0 ? SqlDialect.values() : dialects) {
            assertThat(SqlMasker.mask(sql, dialect))
                    .as("%s in %s", sql, dialect)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "''",
                "'a'",
                "'it''s'",
                "'a -- b'",
                "'/* a'",
                "'a\nb'",
                "'a\\\\'",
                "'a\\nb'",
                "'\"'",
                "'$$'",
                "N'a'",
                "E'a'",
                "x'CAFE'",
                "B'01'",
                "0",
                "42",
                "-42",
                "+4",
                "1.5",
                "1.",
                ".5",
                "-.5",
                "1e9",
                "1.5E-10",
                "2e+3",
                "0xCAFE",
                "0b01",
                "1_000",
                "1.5f",
                "$12.50",
                "٤٢",
                "TRUE",
                "false",
                "?",
                "?1",
                "$1"
            })
    void aLiteralOrAPlaceholderIsAQuestionMark(String literal) {
        check("select a from t where b = " + literal + " and c", "select a from t where b = ? and c");
    }

    @Test
    void namesAndOperatorsStay() {
        check(
                "select t1.a_2, v$session.größe from `t 3` where a is null",
                "select t1.a_2, v$session.größe from `t 3` where a is null");
        check("select a-1, (a) - 2, (a)-3, a/4, :name, @b", "select a-?, (a) - ?, (a)-?, a/?, :name, @b");
        check("{? = call f(?)}", "{? = call f(?)}");
        check("select date '2020-01-02', _utf8'a'", "select date ?, _utf8?");
        check("select a #> '{b}', '1'::int", "select a #> ?, ?::int", POSTGRESQL);
        check("select [a b] from #temp", "select [a b] from #temp", SQL_SERVER);
    }

    @Test
    void doubleQuotesAreAStringUnlessTheyAreKnownToBeAName() {
        check("select \"a\"\"b\" from t", "select \"a\"\"b\" from t", POSTGRESQL, H2, ORACLE);
        check("select \"a\"\"b\", \"it's\" from t", "select ?, ? from t", MYSQL, SQL_SERVER, UNKNOWN);
        check("select \"a\\\"b\" from t", "select ? from t", MYSQL);
    }

    @Test
    void aBackslashEscapesOnlyInDialectsThatSaySo() {
        check("where a = 'it\\'s' and b = 'c'", "where a = ? and b = ?", MYSQL);
        check("where a = E'it\\'s' and b = 'c'", "where a = ? and b = ?", POSTGRESQL);
        check("like ? escape '\\' and b = 'c'", "like ? escape ? and b = ?", POSTGRESQL, H2, ORACLE, SQL_SERVER);
        check("like ? escape '\\' and b = 'c'", "like ? escape …", UNKNOWN);
    }

    @Test
    void aServerThatIsSetToTheOtherMeaningOfBackslashesGivesNothingAway() {
        check("where a = 'x\\' secret' and b = 'y\\' secret'", "where a = …", POSTGRESQL);
        check("where a = 'x\\' secret' -- '", "where a = …", POSTGRESQL);
        check("where a = 'x\\' and b = ' secret ' and c = 'y\\'", "where a = …", MYSQL);
    }

    @Test
    void dollarQuotes() {
        check("select $$it's$$, $a$ $$ ' $b$ $a$ from t", "select ?, ? from t", POSTGRESQL, H2);
        check("do$$secret$$", "do?", POSTGRESQL);
        check("select $a$ secret $b$", "select …");
        check("select $$a$$ from t", "select …", MYSQL, UNKNOWN);
    }

    @Test
    void oraclesQuotes() {
        check("select q'[it's]', Q'{a}b}', nq'!a'b!', q'<'>', q'(')' from t", "select ?, ?, ?, ?, ? from t", ORACLE);
        check("select q'[a' secret ']' from t", "select …", POSTGRESQL, UNKNOWN);
        check("select q'[a'", "select …");
        check("select q'", "select …");
    }

    @Test
    void commentsAreDropped() {
        check("/* user='a' */ select/**/a -- it's\r\nfrom t --x\nwhere b -- c", "select a from t where b");
        check("select /*+ index(t 1) */ a", "select a");
        check("select a # it's\nfrom t", "select a from t", MYSQL);
        check("select a // it's\nfrom t", "select a from t", H2);
        check("select /* a /* b */ it's */ c", "select c", POSTGRESQL, SQL_SERVER);
        check("select /* a /* b */ c, '*/ secret'", "select c, ?", MYSQL, ORACLE);
    }

    @Test
    void whatServersReadInDifferentWaysEndsTheText() {
        check("select /* a /* b */ secret */ c", "select …", H2, UNKNOWN);
        check("select a--'\n secret'", "select a …", MYSQL, UNKNOWN);
        check("select a # '\n secret'", "select a …", UNKNOWN);
        check("select a -- b\r'\n secret'", "select a …");
        check("select /*! '*/ secret' */", "select …");
        check("select [it's], ' secret '", "select …", SQL_SERVER, UNKNOWN);
        check("select [a]]'], ' secret '", "select …", SQL_SERVER, UNKNOWN);
        check("select `it's`, ' secret '", "select …");
        check("select '''a ' secret ' b'''", "select …", UNKNOWN);
        check("select ‘secret’", "select …");
    }

    @Test
    void unterminatedTextAndUnescapedQuotesGiveNothingAway() {
        check("select a, 'secret", "select a, …");
        check("select a, \"secret", "select a, …");
        check("select a /* secret", "select a …");
        check("where a = 'O'Brien' and b = 'O'Neil'", "where a = …");
        check("where a = 'x ' y' and b = ' secret '", "where a = …");
        check("where a in (?, 'x ') secret '", "where a in (? …");
        check("", "");
    }

    @Test
    void aPasswordThatIsWrittenAsANameIsLeftOut() {
        check("CREATE USER a IDENTIFIED BY secret", "CREATE USER a IDENTIFIED …");
        check("commit; alter user a set password \"secret\"", "commit; alter user a set password …");
        check("select password from users", "select password from users");
    }

    @Test
    void listsAndRowsOfAnyLengthAreOneOperation() {
        check("where a IN (?)", "where a IN (?)");
        check("where a IN ( ?,? , 3, 'b', -4, null ) and b", "where a IN (?) and b");
        check("where a in (?::uuid, ?::uuid)", "where a in (?::uuid)");
        check("where (a, b) in ((1, 2), (3, 4), (5, 6))", "where (a, b) in ((?, ?))");
        check("where a = any(array['a', 'b'])", "where a = any(array[?])", POSTGRESQL);
        check(
                "insert into t(a,b) values (1, f('a')),(null,f(?)) , (3, f('c')) returning a",
                "insert into t(a, b) values (?, f(?)) returning a");
        check("values (1, a), (2, b), (3, b)", "values (?, a), (?, b)");
        check("where a in (select b, c from t) limit 1, 2", "where a in (select b, c from t) limit ?, ?");
        check("  select\n\ta ,b\r\n  from t ", "select a, b from t");
        check(")) in (,,) ((", ")) in (,) ((");
    }

    @Test
    void aLongStatementKeepsItsBeginningAndItsEnd() {
        String masked = SqlMasker.mask("select " + "a, ".repeat(1000) + "b from t where c = 1", H2);

        assertThat(masked).hasSize(SqlMasker.MAX_CHARS).startsWith("select a, ").contains("…");
        assertThat(masked).endsWith("b from t where c = ?");
        for (String odd : new String[] {"", "a"}) {
            String cut = SqlMasker.mask("\"" + odd + "😀".repeat(1000) + odd + "\"", H2);
            assertThat(new String(cut.getBytes(UTF_8), UTF_8)).isEqualTo(cut);
        }
    }

    @Test
    void onlyTheBeginningOfAHugeStatementIsRead() {
        check("insert into t values " + "(1, 'a'), ".repeat(100_000) + "(2, 'b')", "insert into t values (?, …");
        for (String piece : new String[] {"(", "[", "$a", "/*", "'\\'", "in(", "(a),("}) {
            for (SqlDialect dialect : SqlDialect.values()) {
                assertThat(SqlMasker.mask(piece.repeat(100_000), dialect))
                        .hasSizeLessThanOrEqualTo(SqlMasker.MAX_CHARS)
                        .endsWith("…");
            }
        }
    }
}
