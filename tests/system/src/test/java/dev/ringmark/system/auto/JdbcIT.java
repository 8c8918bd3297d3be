package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Slow
class JdbcIT {
    private static final String REQUEST = "0af7651916cd43dd8448eb211c80319c";
    private static final String H2_URL = "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1;USER=secret;PASSWORD=secret";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    enum Versions {
        OLD("1.4.200", "42.2.27", "3.4.5", "2.7.0", "5.3.39"),
        NEW("2.5.252", "42.7.13", "7.1.0", "2.14.0", "7.0.9");

        private final String coordinates;

        Versions(String h2, String postgresql, String hikari, String dbcp, String spring) {
            coordinates = String.join(
                    " ",
                    "com.h2database:h2:" + h2,
                    "org.postgresql:postgresql:" + postgresql,
                    "com.zaxxer:HikariCP:" + hikari,
                    "org.apache.commons:commons-dbcp2:" + dbcp,
                    "org.springframework:spring-context:" + spring,
                    "org.springframework:spring-jdbc:" + spring);
        }

        SampleService compile(Sandbox sandbox) throws Exception {
            return SampleService.compile(sandbox, "JdbcService", coordinates.split(" ", -1));
        }
    }

    @ParameterizedTest
    @EnumSource
    void h2(Versions versions) throws Exception {
        SampleService service = versions.compile(sandbox);

        Trace trace = service.recordSecondRound(service.command(H2_URL), "--auto", "http,jdbc");

        checkStatements(
                trace,
                "? = call upper(?)",
                "org.h2.jdbc.JdbcSQLIntegrityConstraintViolationException",
                "org.h2.jdbc.JdbcBatchUpdateException");
        checkPools(trace);
    }

    @ParameterizedTest
    @EnumSource
    void postgresql(Versions versions) throws Exception {
        Postgres postgres = Postgres.start(sandbox);
        SampleService service = versions.compile(sandbox);

        Trace trace = service.recordSecondRound(service.command(postgres.jdbcUrl()), "--auto", "http,jdbc");

        checkStatements(
                trace, "{? = call upper(?)}", "org.postgresql.util.PSQLException", "java.sql.BatchUpdateException");
        checkPools(trace);
        assertThat(trace.events().toString()).doesNotContain(postgres.password());
    }

    @Test
    void driversThatLoadDuringTheRecordingAreProbed() throws Exception {
        Versions.NEW
                .compile(sandbox)
                .command(H2_URL)
                .jvm("-Drounds=1")
                .recorded("--auto", "jdbc")
                .run()
                .assertStatus(0);

        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        assertThat(Call.named(trace, "jdbc:query"))
                .map(call -> call.text("statement"))
                .startsWith("create table item(id int primary key, name varchar(?))")
                .containsOnlyOnce("select min(id) from item", "select ? as cached")
                .doesNotContain("(unknown)", "select ? as init", "select ? as test");
    }

    @Test
    void aDriverOfAnUnknownDialectNeedsNoPool() throws Exception {
        Trace trace = SampleService.compile(sandbox, "SqliteService", "org.xerial:sqlite-jdbc:3.50.3.0")
                .recordSecondRound("--auto", "jdbc");

        assertThat(describe(trace, "jdbc:query", "statement", "rows"))
                .containsExactly(
                        "insert into item values (?) 2",
                        "(unknown) null",
                        "delete from item where name = ? 2",
                        "select missing from item null org.sqlite.SQLiteException");
        assertThat(describe(trace, "jdbc:batch", "statement", "rows")).containsExactly("delete from item 0");
        assertThat(trace.events().toString()).doesNotContain("secret");
    }

    private static void checkStatements(Trace trace, String call, String failure, String batchFailure) {
        assertThat(describe(trace, "jdbc:query", "statement", "rows"))
                .containsExactly(
                        "insert into item values (?, ?) 2",
                        "update item set name = ? 2",
                        "delete from item where id in (?) 0",
                        "select count(*) as \"Total\" from item where name like ? escape ? null",
                        "select name from item where id = ? and name <> ? null",
                        "select max(id) from item null",
                        "insert into item values (?, ?) 1",
                        "insert into item values (?, ?) 1",
                        call + " null",
                        "insert into item(name, id) values (?, ?) null " + failure + ": SQL state 23505",
                        "(unknown) null",
                        "delete from item where id > ? 3",
                        "select ? as in_request null",
                        "select ? as waited null",
                        "select ? as routed null",
                        "select ? as cached null");
        assertThat(describe(trace, "jdbc:batch", "statement", "rows"))
                .containsExactly(
                        "update item set name = ? where id <= ? 3",
                        "insert into item values (?, ?) 2",
                        "delete from item where id = ?; … 3",
                        "insert into item(id) values (?) null " + batchFailure + ": SQL state 23505");
        assertThat(Call.named(trace, "jdbc:commit")).hasSize(1);
        assertThat(Call.named(trace, "jdbc:rollback")).hasSize(2);
        assertThat(Call.named(trace, "jdbc:query"))
                .filteredOn(query -> REQUEST.equals(query.traceId()))
                .map(query -> query.text("statement"))
                .containsExactly("select ? as in_request");
        assertThat(trace.events().toString()).doesNotContainIgnoringCase("secret");
    }

    private static void checkPools(Trace trace) {
        assertThat(describe(trace, "jdbc:connect", "pool"))
                .containsExactly(
                        "orders",
                        "orders java.sql.SQLException",
                        "orders",
                        "orders",
                        "BasicDataSource",
                        "orders-2",
                        "HikariDataSource",
                        "HikariDataSource");
        List<Event> releases = trace.named("jdbc:release");
        assertThat(releases)
                .map(release -> release.fields().get("pool") + " " + release.traceId())
                .containsExactlyInAnyOrder(
                        "orders " + REQUEST,
                        "orders null",
                        "orders null",
                        "BasicDataSource null",
                        "orders-2 null",
                        "HikariDataSource null",
                        "HikariPool-3 null");

        List<Call> waits = Call.named(trace, "jdbc:connect");
        Call holder = waits.get(0);
        Call waiter = waits.get(2);
        Event release = releases.stream()
                .filter(event -> REQUEST.equals(event.traceId()))
                .findFirst()
                .orElseThrow();
        assertThat(holder.traceId()).isEqualTo(REQUEST);
        assertThat(release.thread()).isNotEqualTo(holder.thread());
        assertThat(release.timeNs()).isGreaterThan(waiter.startNs());
        Call interrupted = waits.get(1);
        assertThat(release.number("held_ns"))
                .isBetween(waiter.startNs() - interrupted.startNs(), release.timeNs() - holder.startNs());
    }

    private static List<String> describe(Trace trace, String name, String... fields) {
        return Call.named(trace, name).stream()
                .map(call -> call.text(fields) + (call.failure() == null ? "" : " " + call.failure()))
                .toList();
    }
}
