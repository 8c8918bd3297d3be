package dev.ringmark.cli;

/** The values of {@code --format}. */
enum OutputFormat {
    TEXT,
    JSON;

    static final class Converter extends NameConverter<OutputFormat> {
        Converter() {
            super(values());
        }
    }
}
