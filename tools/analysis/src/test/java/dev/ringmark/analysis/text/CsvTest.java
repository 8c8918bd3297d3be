package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CsvTest {
    static Stream<Arguments> fields() {
        return Stream.of(
                Arguments.of("", "\"\""),
                Arguments.of("a,b", "\"a,b\""),
                Arguments.of("say \"hi\"\nC:\\x", "\"say \"\"hi\"\"\nC:\\x\""),
                Arguments.of("a=1", "\"a=1\""),
                Arguments.of("=1+1", "\"'=1+1\""),
                Arguments.of("-2", "\"'-2\""),
                Arguments.of("  @SUM(A1)", "\"'  @SUM(A1)\""),
                Arguments.of("\t+1", "\"'\t+1\""),
                Arguments.of("\uFF1D1", "\"'\uFF1D1\""),
                Arguments.of("\033[2J\r", "\"\\x1b[2J\\r\""));
    }

    @ParameterizedTest
    @MethodSource("fields")
    void textStaysText(String text, String expected) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        LineBuffer line = new LineBuffer(out);
        byte[] utf8 = ("x" + text).getBytes(UTF_8);
        Csv.appendText(line, utf8, 1, utf8.length - 1);
        line.flush();

        assertThat(out.toString(UTF_8)).isEqualTo(expected);
        assertThat(Csv.field(text)).isEqualTo(expected);
    }
}
