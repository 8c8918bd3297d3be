package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What one part of the comparison measured: for each key, a value a round. A file keeps it for the report. */
final class Figures {
    private final Map<String, List<Double>> rounds = new LinkedHashMap<>();

    static Path directory() {
        return Path.of(System.getProperty(Scratch.PROPERTY, "."), "figures");
    }

    /** Those of all parts that have run on that JDK. */
    static Figures load(Path jdkDirectory) throws IOException {
        Figures figures = new Figures();
        try (var files = Files.newDirectoryStream(jdkDirectory, "*.tsv")) {
            for (Path file : files) {
                for (String line : Files.readAllLines(file)) {
                    String[] cells = line.split("\t", -1);
                    Arrays.stream(cells).skip(1).forEach(cell -> figures.add(cells[0], Double.parseDouble(cell)));
                }
            }
        }
        return figures;
    }

    static double median(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    void add(String key, double value) {
        rounds.computeIfAbsent(key, first -> new ArrayList<>()).add(value);
    }

    void addAll(String prefix, Figures others) {
        others.rounds.forEach((key, values) -> values.forEach(value -> add(prefix + key, value)));
    }

    /** Empty if it was not measured. */
    double[] of(String key) {
        return rounds.getOrDefault(key, List.of()).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
    }

    void print() {
        rounds.keySet().forEach(key -> System.out.printf("  %-44s%s%n", key, Rounds.spread(of(key))));
    }

    /** Prints them too. */
    void save(String part) throws IOException {
        List<String> lines = new ArrayList<>();
        print();
        rounds.forEach((key, values) -> {
            lines.add(key + "\t" + values.stream().map(String::valueOf).collect(Collectors.joining("\t")));
        });
        Path jdk = Files.createDirectories(
                directory().resolve("" + Runtime.version().feature()));
        Files.write(jdk.resolve(part + ".tsv"), lines);
    }
}
