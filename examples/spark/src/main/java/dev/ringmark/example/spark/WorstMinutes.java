package dev.ringmark.example.spark;

import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Finds the hosts and minutes in which a span's 99th percentile was worst, and prints them as CSV.
 *
 * <p>Usage: {@code WorstMinutes DATASET SPAN [ROWS]}
 */
public final class WorstMinutes {
    /** A span that never ended has no duration. The test of the event spares Spark all other directories. */
    private static final String QUERY = """
            SELECT host, date_format(time, 'yyyy-MM-dd HH:mm') AS minute, count(*) AS spans,
                CAST(percentile_disc(0.99) WITHIN GROUP (ORDER BY duration_ns) AS BIGINT) AS p99_ns
            FROM events
            WHERE event = :span AND duration_ns IS NOT NULL
            GROUP BY ALL
            ORDER BY p99_ns DESC, host, minute
            """;

    private WorstMinutes() {}

    public static void main(String[] args) {
        if (args.length < 2 || args.length > 3 || (args.length == 3 && !args[2].matches("\\d{1,9}"))) {
            System.err.println("usage: WorstMinutes DATASET SPAN [ROWS]");
            System.exit(2);
        }
        SparkSession spark = SparkSession.builder()
                .appName("Worst minutes of " + args[1])
                .config("spark.sql.session.timeZone", "UTC")
                .getOrCreate();
        try {
            // Every event has these columns. Stating them also keeps a host named 007 from becoming a number.
            spark.read()
                    .schema("time TIMESTAMP, duration_ns BIGINT, event STRING, date DATE, host STRING")
                    .parquet(args[0] + "/events")
                    .createOrReplaceTempView("events");
            int rows = args.length == 3 ? Integer.parseInt(args[2]) : 20;
            System.out.println("host,minute,spans,p99_ns");
            for (Row row : spark.sql(QUERY, Map.<String, Object>of("span", args[1]))
                    .limit(rows)
                    .collectAsList()) {
                System.out.println(row.mkString(","));
            }
        } finally {
            spark.stop();
        }
    }
}
