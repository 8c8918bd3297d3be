package dev.ringmark.analysis.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.text.LineBuffer;
import dev.ringmark.format.Durations;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The ways of writing numbers that allocate nothing must agree with the exact ones. */
class QuickDigitsTest {
    private final LineBuffer line = new LineBuffer(OutputStream.nullOutputStream());
    private final Random random = new Random(1);

    @Test
    void fixedDecimalsRoundAsStringFormatDoes() {
        int quick = 0;
        for (int i = 0; i < 50_000; i++) {
            int decimals = 1 + i % 9;
            double half = (random.nextLong(1L << random.nextInt(1, 56)) + 0.5) / Math.pow(10, decimals);
            double value =
                    i % 4 == 0 ? half : i % 4 == 1 ? Math.nextUp(half) : i % 4 == 2 ? Math.nextDown(half) : half / 3;
            if (RealDigits.appendFixed(line, -value, decimals)) {
                quick++;
                assertThat(take()).isEqualTo(String.format(Locale.ROOT, "%." + decimals + "f", -value));
            }
        }
        assertThat(quick).isGreaterThan(25_000);
        assertThat(RealDigits.appendFixed(line, Double.NaN, 2)).isFalse();
    }

    @Test
    void durationsAreSpelledAlike() {
        for (int i = 0; i < 5000; i++) {
            long ns =
                    i == 0 ? Long.MAX_VALUE : random.nextLong(1L << random.nextInt(1, 40)) * (long) Math.pow(10, i % 7);
            line.duration(ns);
            assertThat(take()).isEqualTo(Durations.exact(ns));
        }
    }

    @Test
    void integersOfEveryLengthAreSpelledAlike() {
        for (long power = 1; power > 0; power *= 10) {
            assertSpelledAlike(power - 1);
            assertSpelledAlike(power);
        }
        for (int i = 0; i < 5000; i++) {
            assertSpelledAlike(random.nextLong() >>> (i % Long.SIZE));
        }
        assertSpelledAlike(Long.MIN_VALUE);
    }

    private void assertSpelledAlike(long magnitude) {
        for (long value : new long[] {magnitude, -magnitude}) {
            line.decimal(value, true).ascii(' ').decimal(value, false).ascii(' ');
            line.hex(value).ascii(' ').shortHex(value).ascii(' ').digits(value & Long.MAX_VALUE, 19);
            assertThat(take())
                    .isEqualTo(String.format(
                            Locale.ROOT,
                            "%d %s %016x %x %019d",
                            value,
                            Long.toUnsignedString(value),
                            value,
                            value,
                            value & Long.MAX_VALUE));
        }
    }

    private String take() {
        String text = new String(line.array(), 0, line.size(), UTF_8);
        line.clear();
        return text;
    }
}
