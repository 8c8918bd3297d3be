package dev.ringmark.analysis.sql;

import static dev.ringmark.analysis.sql.Queries.rows;
import static dev.ringmark.analysis.sql.Queries.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How queries are checked, planned and printed. */
class QueryTest {
    @TempDir
    Path root;

    @BeforeEach
    void writeOrders() throws Exception {
        SampleTrace trace = new SampleTrace(root);
        EventType order = trace.define("shop:order", "id %ld symbol %s");
        trace.event(order, 1, 1, -7L, "=1+1")
                .event(order, 2, 1, 1000L, "\033[2J\n\"")
                .event(order, 3, 2, 3L, null)
                .event(trace.define("tick", ""), 4, 1)
                .write();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT sum(id) AS n FROM shop_order WHERE thread = 't1'                    | 993 | shop:order: id thread
            SELECT count(*) AS n FROM (SELECT * FROM events) WHERE name = 'tick'       | 1   | events: name
            SELECT count(*) AS n FROM tick                                             | 1   | tick: time
            SELECT count(*) AS n FROM tick JOIN "SHOP:ORDER" USING (tid)               | 2   | shop:order: tid, tick: tid
            SELECT max(o.id) AS n FROM (SELECT o FROM query_table('shop_order') o)     | 1000 |
            SELECT count(*) AS n FROM (DESCRIBE spans)                                 | 16  | ``
            SELECT count(*) AS n FROM (SHOW TABLES)                                    | 5   | ``
            SELECT t1 AS n FROM (PIVOT shop_order ON thread USING sum(id) GROUP BY pid) | 993 |
            CREATE TABLE t AS FROM shop_order; SELECT count(*) AS n FROM t; -- done    | 3   |
            """)
    void loadsOnlyWhatTheQueryReads(String sql, int result, String loaded) throws Exception {
        assertThat(rows(root, sql)).containsExactly("{'n':" + result + "}");
        if (loaded != null) {
            try (EventCursor cursor = SampleTrace.open(root);
                    Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
                assertThat(String.join(
                                ", ", Query.prepare(database, sql, cursor).describeNeeds()))
                        .isEqualTo(loaded);
            }
        }
    }

    @Test
    void tracedTextStaysTextInEveryFormat() throws Exception {
        String sql = "SELECT symbol, id, [symbol] AS \"@l\" FROM shop_order";

        assertThat(run(root, ResultFormat.TEXT, sql)).isEqualTo("""
                symbol        id  @l
                =1+1          -7  ["=1+1"]
                \\x1b[2J\\n"  1000  ["\\u001b[2J\\n\\""]
                NULL           3  [null]
                """);
        assertThat(run(root, ResultFormat.CSV, "SELECT symbol AS \"@s\", id FROM shop_order"))
                .isEqualTo("\"'@s\",\"id\"\n\"'=1+1\",-7\n\"\\x1b[2J\n\"\"\",1000\n,3\n");
        assertThat(rows(root, "SELECT chr(155) AS c, {'k': chr(8238)} AS s"))
                .containsExactly("{'c':'\\u009b','s':{'k':'\\u202e'}}");
    }

    @Test
    void resultsOfEveryTypeAreExactJson() throws Exception {
        assertThat(rows(root, """
                        SELECT 'nan'::DOUBLE a, ['-inf'::FLOAT] b, 0.1::FLOAT c, 1.50 d, 2::HUGEINT << 100 e, 'ab'::BLOB f,
                            '1969-12-31 23:59:59.999999999'::TIMESTAMP_NS g, '2020-01-01 01:00:00.5+01'::TIMESTAMPTZ h,
                            'infinity'::TIMESTAMP_NS i, INTERVAL 3 SECOND j, MAP {1: NULL} k, NULL l, 1 l, 0.0000001 m"""))
                .containsExactly("{'a':'NaN','b':['-Infinity'],'c':0.1,'d':1.50,'e':2535301200456458802993406410752,"
                        + "'f':'6162','g':'1969-12-31T23:59:59.999999999Z','h':'2020-01-01T00:00:00.500000000Z',"
                        + "'i':'infinity','j':'00:00:03','k':{'1':null},'l':null,'l_2':1,'m':0.0000001}");
    }

    @Test
    void aTimeWithAZoneIsPrintedInUtcWhateverZoneIsSet() throws Exception {
        assertThat(rows(root, "SET TimeZone = 'Asia/Tokyo'; SELECT '2026-01-01 00:00:00+00'::TIMESTAMPTZ t"))
                .containsExactly("{'t':'2026-01-01T00:00:00.000000000Z'}");
    }

    @Test
    void aLongResultKeepsItsOrder() throws Exception {
        assertThat(run(root, ResultFormat.TEXT, "FROM range(300000) ORDER BY 1 DESC")
                        .lines()
                        .skip(1))
                .map(line -> -Integer.parseInt(line.strip()))
                .hasSize(300_000)
                .isSorted();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1; SELEC 2           | Parser Error: syntax error at or near "SELEC"
            SELECT sybmol FROM shop_order | Candidate bindings: "symbol"
            FROM nope                   | --tables lists the tables
            FROM shop:order             | write the table as "shop:order" or shop_order
            ; -- nothing                | the query is empty
            """)
    void mistakesAreFoundBeforeAnyEventIsRead(String sql, String message) throws Exception {
        try (EventCursor cursor = SampleTrace.open(root);
                Database database = Database.open(Database.DEFAULT_MEMORY_BYTES)) {
            assertThatThrownBy(() -> Query.prepare(database, sql, cursor))
                    .isInstanceOf(SqlFailure.class)
                    .hasMessageContaining(message)
                    .hasMessageNotContaining("pending query");
        }
    }

    @Test
    void anErrorFarIntoAResultIsNotTakenForItsEnd() {
        assertThatThrownBy(() -> rows(root, "SELECT if(range = 900000, error('late'), range) FROM range(1000000)"))
                .isInstanceOf(SqlFailure.class)
                .hasMessageContaining("late");
    }

    @Test
    void noStatementReachesTheNetwork() throws Exception {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        try {
            for (String sql : List.of(
                    "INSTALL httpfs FROM '" + url + "'",
                    "FORCE INSTALL '" + url + "/a.duckdb_extension'",
                    "FROM '" + url + "/a.csv'",
                    "ATTACH '" + url + "/a.db'",
                    "COPY tick TO '" + url + "/a.csv'",
                    "LOAD httpfs")) {
                assertThatThrownBy(() -> rows(root, sql)).as(sql).hasMessageContaining("uses no network");
            }
            assertThatThrownBy(() -> rows(root, "SET extension_directory = '" + root + "'"))
                    .hasMessageContaining("locked");
        } finally {
            server.stop(0);
        }
        assertThat(requests).hasValue(0);
        assertThat(rows(root, "SELECT current_setting('autoinstall_known_extensions') AS a"))
                .containsExactly("{'a':false}");
    }

    @Test
    void statementsEndOnlyAtBareSemicolons() {
        String first = "SELECT ';', \";\", e'\\';', $$;$$, $a$ $$; $a$, a$b$ /* ; /* ; */ ; */ -- ;\n, 'it''s;'";

        assertThat(Statements.split(first + " ;; /* only */ ; FROM t; 'open;"))
                .containsExactly(first, "FROM t", "'open;");
    }
}
