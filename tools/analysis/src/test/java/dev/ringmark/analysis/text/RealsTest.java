package dev.ringmark.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.OutputStream;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Appending a number must give the digits of its string, which Jackson makes. */
class RealsTest {
    private final LineBuffer line = new LineBuffer(OutputStream.nullOutputStream());
    private final Random random = new Random(1);

    @Test
    void agreesAroundPowersAndOnSpecialValues() {
        for (int exponent = -30; exponent <= 30; exponent++) {
            assertAgreesAround(Math.scalb(1.0, exponent));
            assertAgreesAround(Double.parseDouble("1e" + exponent));
        }
        assertAgreesAround(0);
        assertAgreesAround(Double.NaN);
        assertAgreesAround(Double.POSITIVE_INFINITY);
    }

    @Test
    void agreesOnRandomBitsShortDecimalsAndTies() {
        for (int i = 0; i < 20_000; i++) {
            int exponent = random.nextInt(-12, 26);
            long digits = random.nextLong(1L << random.nextInt(1, 54));
            assertAgreesAround(Math.scalb(1 + random.nextDouble(), exponent));
            assertAgreesAround(digits / Math.pow(10, random.nextInt(19)));
            assertAgreesAround(Math.scalb((double) digits, -random.nextInt(50)));
        }
    }

    private void assertAgreesAround(double value) {
        for (double near : new double[] {value, -value, Math.nextUp(value), Math.nextDown(value)}) {
            assertAgrees(near, false);
        }
        float narrow = (float) value;
        for (float near : new float[] {narrow, -narrow, Math.nextUp(narrow), Math.nextDown(narrow)}) {
            assertAgrees(near, true);
        }
    }

    private void assertAgrees(double value, boolean binary32) {
        line.clear();
        Reals.appendShortest(line, value, binary32);
        assertEquals(Reals.shortest(value, binary32), new String(line.array(), 0, line.size(), UTF_8));
    }
}
