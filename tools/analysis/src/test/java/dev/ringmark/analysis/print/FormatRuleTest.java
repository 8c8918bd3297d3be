package dev.ringmark.analysis.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.analysis.MarkerTrace;
import dev.ringmark.analysis.text.Reals;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints traces of random conversions, and compares them with {@code String.format} and the system's printf. */
class FormatRuleTest {
    private static final int FORMATS = 600;
    private static final int VALUES = 12;
    private static final double[] EDGES = {
        0, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, 0.5, 1e-4, 9.9999995e-5, 999999.5
    };

    @TempDir
    Path root;

    private final Random random = new Random(1);
    private final List<String> labels = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    @Test
    void realsAreShownAsJavaShowsThem() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);
        for (int i = 0; i < FORMATS; i++) {
            String format = i < 40 ? "%." + i % 10 + "f" : i < 44 ? "%f" : javaFormat("fffeEgGaA", 1.0);
            // Java pads such a number with zeros beyond its width.
            if (format.matches("%\\D*0\\D*\\d+\\.\\d+[aA]")) {
                continue;
            }
            boolean binary32 = i % 4 == 0;
            trace.define("e", (binary32 ? "#4f" : "") + format);
            for (int n = 0; n < VALUES; n++) {
                double real = randomReal();
                Number value = binary32 ? (Number) (float) real : (Number) real;
                if (javaFindsTheShortestDecimal(value.doubleValue())) {
                    add(trace, format, value, value);
                }
            }
        }
        assertPrinted(trace, expected);
    }

    @Test
    void integersAreShownAsJavaShowsTheStoredType() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);
        for (int i = 0; i < FORMATS; i++) {
            String format = javaFormat("ddxXo", 1L);
            boolean isInt = i % 2 == 0;
            trace.define("e", (isInt ? "#4d" : "#8d") + format);
            for (int n = 0; n < VALUES; n++) {
                long integer = randomInteger();
                Number value = isInt ? (Number) (int) integer : (Number) integer;
                add(trace, format, value, value);
            }
        }
        assertPrinted(trace, expected);
    }

    @Test
    void hexThatIsPaddedToAJavaTypeIsShownAsThatType() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);
        for (int i = 0; i < FORMATS; i++) {
            long integer = randomInteger();
            List<Number> types = List.of((byte) integer, (short) integer, (int) integer, integer);
            Number value = types.get(i % 4);
            int digits = 2 << (i % 4);
            String format = (random.nextBoolean() ? "%0" + digits : "%#0" + (digits + 2)) + pick("xX");
            add(trace.define("e", format), format, value.longValue(), value);
        }
        assertPrinted(trace, expected);
    }

    @Test
    void textAndBooleansAreShownAsJavaShowsThem() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);
        for (int i = 0; i < FORMATS; i++) {
            Object value = List.of(random.nextBoolean(), pick("aß名"), "größe 名前".substring(random.nextInt(9)))
                    .get(i % 3);
            String format = javaFormat(List.of("bB", "c", "sS").get(i % 3), value);
            add(trace.define("e", format), format, value, value);
        }
        assertPrinted(trace, expected);
    }

    @Test
    void integerConversionsThatJavaLacksAreShownAsInC() throws Exception {
        MarkerTrace trace = new MarkerTrace(root);
        StringBuilder formats = new StringBuilder();
        List<String> command = new ArrayList<>();
        for (int i = 0; i < 3 * FORMATS; i++) {
            char letter = pick("diuxXo");
            boolean hasPrecision = "iu".indexOf(letter) < 0 || random.nextBoolean();
            String format = "%" + flags("diu".indexOf(letter) < 0 ? "-+ 0#" : "-+ 0") + width()
                    + (hasPrecision ? "." + random.nextInt(12) : "") + letter;
            long value = randomInteger();
            trace.define("e", format).event(1, "t", value);
            labels.add(format + " of " + value);
            formats.append(format).append("\\n");
            command.add("di".indexOf(letter) < 0 ? Long.toUnsignedString(value) : Long.toString(value));
        }
        command.addAll(0, List.of("printf", formats.toString()));
        Process printf = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(printf.getInputStream().readAllBytes(), UTF_8);

        assertThat(printf.waitFor()).as(output).isZero();
        assertPrinted(trace, output.lines().toList());
    }

    private void add(MarkerTrace trace, String format, Object stored, Object argument) {
        trace.event(1, "t", stored);
        labels.add(format + " of " + argument);
        expected.add(String.format(Locale.ROOT, format, argument));
    }

    private void assertPrinted(MarkerTrace trace, List<String> values) throws Exception {
        List<String> lines = trace.render(TextPrinter::print).lines().toList();

        assertThat(lines).hasSameSizeAs(values).hasSizeGreaterThanOrEqualTo(FORMATS);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            assertThat(line.substring(line.indexOf(" t e ") + " t e ".length()))
                    .as("%s", labels.get(i))
                    .isEqualTo(values.get(i));
        }
    }

    /** A random one of those that Java accepts for such a value. */
    private String javaFormat(String letters, Object sample) {
        char letter = pick(letters);
        while (true) {
            String precision = random.nextBoolean() ? "" : "." + random.nextInt(random.nextBoolean() ? 5 : 25);
            String format = "%" + flags("-+ 0#,(") + width() + precision + letter;
            try {
                var unused = String.format(Locale.ROOT, format, sample);
                return format;
            } catch (IllegalFormatException refused) {
                // Draw another.
            }
        }
    }

    private String flags(String allowed) {
        StringBuilder flags = new StringBuilder();
        allowed.chars().filter(flag -> random.nextInt(4) == 0).forEach(flags::appendCodePoint);
        return flags.toString();
    }

    private String width() {
        return random.nextBoolean() ? "" : Integer.toString(random.nextInt(1, 30));
    }

    private char pick(String letters) {
        return letters.charAt(random.nextInt(letters.length()));
    }

    private long randomInteger() {
        return random.nextInt(50) == 0 ? Long.MIN_VALUE : random.nextLong() >> Math.min(63, random.nextInt(72));
    }

    private double randomReal() {
        double tie = Double.parseDouble(random.nextInt(1 << random.nextInt(20)) + "5e-" + random.nextInt(1, 9));
        double magnitude = switch (random.nextInt(8)) {
            case 0 -> EDGES[random.nextInt(EDGES.length)];
            case 1 -> Double.longBitsToDouble(random.nextLong());
            case 2 -> Math.nextDown(tie);
            case 3 -> Math.nextUp(tie);
            case 4 -> random.nextDouble() * Math.pow(10, random.nextInt(18));
            default -> tie;
        };
        return random.nextBoolean() ? magnitude : -magnitude;
    }

    /** Before JDK 21 it does not for a few numbers, such as 2e23. */
    private static boolean javaFindsTheShortestDecimal(double value) {
        return Runtime.version().feature() >= 21
                || !Double.isFinite(value)
                || new BigDecimal(String.format(Locale.ROOT, "%.25e", value))
                                .compareTo(new BigDecimal(Reals.shortest(value, false)))
                        == 0;
    }
}
