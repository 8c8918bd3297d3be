package dev.ringmark.cli.read;

import dev.ringmark.cli.terminal.NameConverter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The values of {@code export --format}. */
enum ExportFormat {
    PARQUET("trace-parquet", ".parquet"),
    PERFETTO("trace.pftrace", ".pftrace", ".perfetto-trace", ".perfetto", ".pb"),
    CHROME("trace.json", ".json"),
    COLLAPSED("trace.collapsed", ".collapsed", ".folded"),
    CTF("trace-cut", ".ctf");

    /** The name of the output if none is given. */
    final String defaultName;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> suffixes;

    ExportFormat(String defaultName, String... suffixes) {
        this.defaultName = defaultName;
        this.suffixes = List.of(suffixes);
    }

    /** The format that a file's name stands for, compressed or not. */
    static Optional<ExportFormat> of(String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        for (ExportFormat format : values()) {
            if (format.suffixes.stream().anyMatch(name::endsWith)) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }

    static final class Converter extends NameConverter<ExportFormat> {
        Converter() {
            super(values());
        }

        @Override
        public ExportFormat convert(String value) {
            return value.matches("(?i)(chrome-)?json") ? CHROME : super.convert(value);
        }
    }
}
