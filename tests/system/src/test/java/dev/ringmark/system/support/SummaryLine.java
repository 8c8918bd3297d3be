package dev.ringmark.system.support;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The line that ends a recording. */
public record SummaryLine(long events, long lost, long skipped, String size, Path directory) {
    private static final Pattern FORM = Pattern.compile("ringmark: (\\d+) events?, (\\d+) lost(?: \\([^)]+\\))?, "
            + "(?:(\\d+) skipped \\([^)]+\\), )?([\\d.]+ \\w+) (?:in|for the relay at) (.+)");

    static Optional<SummaryLine> parse(String line) {
        Matcher parts = FORM.matcher(line);
        return parts.matches()
                ? Optional.of(new SummaryLine(
                        Long.parseLong(parts.group(1)),
                        Long.parseLong(parts.group(2)),
                        parts.group(3) == null ? 0 : Long.parseLong(parts.group(3)),
                        parts.group(4),
                        Path.of(parts.group(5))))
                : Optional.empty();
    }
}
