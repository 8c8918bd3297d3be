package dev.ringmark.analysis.print;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrintfTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            %5d     | -42                  | "  -42"
            %-05d   | 42                   | "42   "
            %+05d   | 42                   | +0042
            % d     | 42                   | " 42"
            %06.3d  | 7                    | "   007"
            %.0d    | 0                    | ""
            %,d     | -9223372036854775808 | -9,223,372,036,854,775,808
            %(06d   | -42                  | (0042)
            %+u     | -1                   | 18446744073709551615
            #4d%x   | -1                   | ffffffff
            %#06X   | 255                  | 0X00FF
            %#x     | 0                    | 0x0
            %02x    | -1                   | ff
            %02X    | -128                 | 80
            %02x    | -129                 | ffffffffffffff7f
            %#06x   | -2                   | 0xfffe
            %08x    | -2                   | fffffffe
            %08lx   | -2                   | fffffffffffffffe
            #4x%02x | -2                   | fffffffe
            %x      | -1                   | ffffffffffffffff
            %'d     | 1234                 | 1,234
            %#o     | 8                    | 010
            %p      | 255                  | 0xff
            #4u%3c  | 128512               | " 😀"
            #1u%c   | 10                   | \\n
            """)
    void integers(String format, long value, String expected) {
        Conversion conversion = parse(format);
        FieldType.Int type = (FieldType.Int) conversion.field().type();

        assertThat(Printf.integer(conversion, value, type.signed(), 8 * type.fixedBytes()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            %.2f    | 2.675     | 2.68
            %.2lf   | 0.125     | 0.13
            %.0f    | 2.5       | 3
            %f      | 1e-9      | 0.000000
            %.0f    | 2e23      | 200000000000000000000000
            %g      | 999999.5  | 1.00000e+06
            %#.3g   | 100       | 100.
            %-0.1f  | 0.25      | 0.3
            %012.3a | 3         | 0x0001.800p1
            %010F   | -Infinity | " -INFINITY"
            %f      | NaN       | NaN
            """)
    void reals(String format, double value, String expected) {
        assertThat(Printf.real(parse(format), value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            %-4s  | ü    | "ü   "
            %4.3s | a😀b | " a😀"
            %.2s  | a😀b | a
            %S    | ab   | AB
            """)
    void text(String format, String value, String expected) {
        assertThat(Printf.text(parse(format), value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"%.2f, null", "%.0e, null", "%b, null", "%05X, ' NULL'"})
    void nullIsNeverCut(String format, String expected) {
        assertThat(Printf.nullValue(parse(format))).isEqualTo(expected);
    }

    private static Conversion parse(String format) {
        return MarkerFormat.parse(format).conversions().get(0);
    }
}
