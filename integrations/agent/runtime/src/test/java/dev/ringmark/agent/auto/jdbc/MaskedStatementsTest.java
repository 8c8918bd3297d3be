package dev.ringmark.agent.auto.jdbc;

import static dev.ringmark.agent.auto.jdbc.SqlDialect.H2;
import static dev.ringmark.agent.auto.jdbc.SqlDialect.MYSQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.agent.auto.BoundedNames;
import org.junit.jupiter.api.Test;

class MaskedStatementsTest {
    private final MaskedStatements statements = new MaskedStatements();

    @Test
    void aStatementIsRememberedForEachDialect() {
        assertThat(statements.of("select \"a\"", H2)).isEqualTo("select \"a\"");
        assertThat(statements.isCached("select \"a\"", H2)).isTrue();
        assertThat(statements.of("select \"a\"", MYSQL)).isEqualTo("select ?");
    }

    @Test
    void statementsWithTheirValuesWrittenInDoNotFillTheCacheForGood() {
        String padding = "a".repeat(10_000);
        statements.of("select 1", H2);
        for (int i = 0; i <= MaskedStatements.MAX_CACHED_CHARS / padding.length(); i++) {
            assertThat(statements.of("select '" + padding + i + "'", H2)).isEqualTo("select ?");
        }
        statements.of("select 2", H2);

        assertThat(statements.isCached("select 1", H2)).isFalse();
        assertThat(statements.isCached("select 2", H2)).isTrue();
    }

    @Test
    void aHugeStatementIsNotKeptAndIsStillKnownToBeCut() {
        String huge = "select a" + " ".repeat(2 * SqlMasker.MAX_SCANNED_CHARS) + "from t";

        assertThat(statements.of(huge, H2)).isEqualTo("select a …");
        assertThat(statements.isCached(huge, H2)).isFalse();
    }

    @Test
    void theNumberOfOperationsIsBounded() {
        for (int i = 0; i < MaskedStatements.MAX_OPERATIONS; i++) {
            assertThat(statements.of("select 1 from t" + i, H2)).isEqualTo("select ? from t" + i);
        }

        assertThat(statements.of("select 1 from u", H2)).isEqualTo(BoundedNames.OTHER);
        assertThat(statements.of("select 2 from t0", H2)).isEqualTo("select ? from t0");
    }
}
