package dev.ringmark.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.print.CsvPrinter;
import dev.ringmark.analysis.print.JsonPrinter;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.SpanPart;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvPrinterTest {
    @TempDir
    Path root;

    @Test
    void givesEachFieldNameAColumnAndKeepsTextFromBecomingAFormula() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .define("=order", "qty %d name %s")
                .event(1, "+main", -5L, "=cmd|\"x\",\ny")
                .event(1, null, 6L, null)
                .define("price", "value %f qty %d")
                .event(2, null, Double.NEGATIVE_INFINITY, 7L)
                .defineSpans("query", 1)
                .span(SpanPart.WHOLE, 255L, 1500L, "@failed");

        assertThat(trace.render((cursor, out) -> new CsvPrinter(cursor, out, false).print()))
                .isEqualTo("""
                time,name,service,pid,thread,tid,cpu,level,trace_id,span_id,span_phase,duration_ns,failure,stack,qty,fields.name,value
                2023-11-14T22:14:00.000000000Z,"'=order","shop",42,"'+main",1,,info,,,,,,,-5,"'=cmd|""x"",
                y",
                2023-11-14T22:14:00.000000001Z,"'=order","shop",42,"'+main",1,,info,,,,,,,6,,
                2023-11-14T22:14:00.000000002Z,"price","shop",42,"#2",2,,info,,,,,,,7,,"'-Infinity"
                2023-11-14T22:14:00.000000003Z,"query","shop",42,"'+main",1,,info,,"00000000000000ff",whole,1500,"'@failed",,,,
                """);
    }

    @Test
    void showsLossesAmongTheEventsOnRequest() throws Exception {
        MarkerTrace trace = new MarkerTrace(root)
                .define("a", "n %d")
                .event(1, null, 1L)
                .lose(LossCause.RINGS_FULL, 9)
                .event(1, null, 2L);

        List<String> rows = trace.render((cursor, out) -> new CsvPrinter(cursor, out, true).print())
                .lines()
                .toList();

        assertThat(rows).hasSize(4).allMatch(row -> row.split(",", -1).length == 19);
        assertThat(rows.get(2))
                .isEqualTo("2023-11-14T22:14:00.000000001Z,\"ringmark:lost\",\"shop\",42,,,,,,,,,,,9,0,\"rings_full\","
                        + "2023-11-14T22:14:00.000000000Z,");
        assertThat(trace.render((cursor, out) -> JsonPrinter.print(cursor, out, true))
                        .lines())
                .element(1)
                .isEqualTo("""
                        {"time":"2023-11-14T22:14:00.000000001Z","name":"ringmark:lost","pid":42,"service":"shop",\
                        "fields":{"events":9,"packets":0,"cause":"rings_full","from":"2023-11-14T22:14:00.000000000Z",\
                        "to":"2023-11-14T22:14:00.000000001Z"}}""");
    }
}
