package dev.ringmark.analysis.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.output.AtomicOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/** Writes the distribution of each group as a {@code .hgrm} file, which HdrHistogram's plotters read. */
public final class HgrmFiles {
    private static final int MAX_NAME_CHARS = 100;

    /** The format shows three decimals, so durations are in microseconds and other values are kept as thousandths. */
    private static final double SCALE = 1000;

    private static final double HIGHEST = 1L << 62;

    private HgrmFiles() {}

    /**
     * Replaces files of the same names, and returns those that it wrote.
     *
     * @param refused is told of each group that the format cannot hold
     */
    public static List<Path> write(Groups groups, Path directory, Consumer<String> refused) throws IOException {
        Files.createDirectories(directory);
        List<Path> files = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Groups.Row row : groups.takeRows()) {
            ValueHistogram values = Objects.requireNonNull(row.histogram());
            ValueHistogram.Shape shape = Objects.requireNonNull(row.shape());
            double scale = row.durations() || shape.max() * SCALE < HIGHEST ? SCALE : 1;
            if (shape.min() < 0 || shape.max() >= HIGHEST) {
                refused.accept(row.label() + " gets no .hgrm file, which holds only values from 0 to 2^62");
                continue;
            }
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            convert(values, shape.max(), row.durations() ? 1 : scale)
                    .outputPercentileDistribution(new PrintStream(text, true, UTF_8), scale);
            Path file = directory.resolve(freeName(row.label(), names));
            try (AtomicOutput destination = AtomicOutput.file(file, () -> {})) {
                Files.write(destination.draft(), text.toByteArray());
                destination.commit();
            }
            files.add(file);
        }
        return files;
    }

    /** The exact maximum replaces one of the rounded values in the highest step. */
    private static Histogram convert(ValueHistogram values, double max, double factor) {
        Histogram histogram = new Histogram(3);
        long[] heldBack = {-1};
        values.visit((value, count) -> {
            if (heldBack[0] >= 0) {
                histogram.recordValue(heldBack[0]);
            }
            heldBack[0] = Math.round(value * factor);
            if (count > 1) {
                histogram.recordValueWithCount(heldBack[0], count - 1);
            }
        });
        histogram.recordValue(Math.round(max * factor));
        return histogram;
    }

    /** A file name from traced text must neither escape the directory nor clash on a case-insensitive file system. */
    private static String freeName(String label, Set<String> taken) {
        String plain =
                label.replace("\"", "").replaceAll("[^A-Za-z0-9=.-]+", "_").replaceAll("^[.-]+", "_");
        String stem = plain.isEmpty() ? "_" : plain.substring(0, Math.min(plain.length(), MAX_NAME_CHARS));
        String name = stem;
        for (int copy = 2; !taken.add(name.toLowerCase(Locale.ROOT)); copy++) {
            name = stem + "-" + copy;
        }
        return name + ".hgrm";
    }
}
