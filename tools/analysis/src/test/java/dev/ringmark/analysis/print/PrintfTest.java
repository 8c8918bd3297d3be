package dev.ringmark.analysis.print;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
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
            %#x     | 0                    | 0
            %#o     | 8                    | 010
            %p      | 255                  | 0xff
            #4u%2c  | 128512               | " 😀"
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
            %.2f    | 2.675     | 2.67
            %.0f    | 2.5       | 2
            %#.0f   | 3         | 3.
            %08.2f  | -1.5      | -0001.50
            %,.1f   | 1234567   | 1,234,567.0
            %f      | -0.0      | -0.0
            %f      | 1e10      | 10000000000.0
            %e      | 0         | 0.000000e+00
            %.1E    | 9.99e-101 | 1.0E-100
            %g      | 100000    | 100000
            %g      | 999999.5  | 1e+06
            %g      | 0.0001234 | 0.0001234
            %#.3g   | 1         | 1.00
            %a      | 3         | 0x1.8p+1
            %.0a    | 1.5       | 0x2p+0
            %a      | 4.9e-324  | 0x0.0000000000001p-1022
            %06F    | -Infinity | "  -INF"
            %f      | NaN       | nan
            """)
    void reals(String format, double value, String expected) {
        assertThat(Printf.real(parse(format), value, false)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            %-4s  | ü    | "ü   "
            %3.2s | a😀b | " a😀"
            %S    | ab   | AB
            """)
    void text(String format, String value, String expected) {
        assertThat(Printf.text(parse(format), value)).isEqualTo(expected);
    }

    @Property(tries = 500, seed = "1")
    void aBareFloatingPointConversionLosesNoDigit(@ForAll long bits) {
        double value = Double.longBitsToDouble(bits);
        Assume.that(Double.isFinite(value));

        assertThat(Double.parseDouble(Printf.real(parse("%f"), value, false))).isEqualTo(value);
        assertThat(Double.parseDouble(Printf.real(parse("%a"), value, false))).isEqualTo(value);
    }

    private static Conversion parse(String format) {
        return MarkerFormat.parse(format).conversions().get(0);
    }
}
