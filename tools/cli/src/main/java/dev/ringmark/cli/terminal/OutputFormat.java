package dev.ringmark.cli.terminal;

/** The values of {@code --format}. */
public enum OutputFormat {
    TEXT,
    JSON;

    static final class Converter extends NameConverter<OutputFormat> {
        Converter() {
            super(values());
        }
    }
}
