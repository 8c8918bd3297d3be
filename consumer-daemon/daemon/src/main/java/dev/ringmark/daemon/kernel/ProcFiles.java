package dev.ringmark.daemon.kernel;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Reads the small files of {@code /proc} and {@code /sys}, which vanish with their thread. */
final class ProcFiles {
    static final Path SELF = Path.of("/proc/self");

    private ProcFiles() {}

    /** Empty if it cannot be read. */
    static String text(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException gone) {
            return "";
        }
    }

    static long number(Path file, long otherwise) {
        return parse(text(file), otherwise);
    }

    /** The words after {@code key} on the line that starts with it, or none. */
    static List<String> wordsAfter(String key, Path file) {
        return text(file)
                .lines()
                .filter(line -> line.startsWith(key))
                .findFirst()
                .map(line -> List.of(line.substring(key.length()).strip().split("\\s+")))
                .orElse(List.of());
    }

    static long parse(String word, long otherwise) {
        try {
            return Long.parseLong(word);
        } catch (NumberFormatException notANumber) {
            return otherwise;
        }
    }
}
