package dev.ringmark.system;

import dev.ringmark.system.support.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The pages that users read, and the samples in them. */
final class Manual {
    /** A fenced block. */
    record Sample(String page, String language, String text) {
        /** Its lines, joined where a backslash ends one. */
        List<String> commands() {
            return text.replace("\\\n", "")
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
        }
    }

    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");

    private Manual() {}

    static String read(String page) throws IOException {
        return Files.readString(Product.CHECKOUT.resolve(page));
    }

    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>(List.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md"));
        for (String directory : List.of("docs", "format-spec")) {
            try (Stream<Path> files = Files.list(Product.CHECKOUT.resolve(directory))) {
                files.map(file -> directory + "/" + file.getFileName())
                        .filter(name -> name.endsWith(".md"))
                        .sorted()
                        .forEach(pages::add);
            }
        }
        return pages;
    }

    static List<Sample> samples(String page, String language) throws IOException {
        return BLOCK.matcher(read(page))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> new Sample(page, language, block.group(2)))
                .toList();
    }

    static List<String> commands(String page) throws IOException {
        return samples(page, "sh").stream()
                .flatMap(sample -> sample.commands().stream())
                .toList();
    }
}
