package dev.ringmark.cli;

import picocli.CommandLine.Option;

/** The choice between text and JSON. */
final class FormatOption {
    @Option(
            names = "--format",
            paramLabel = "text|json",
            converter = OutputFormat.Converter.class,
            description = "The form of the output; text by default.")
    OutputFormat format = OutputFormat.TEXT;
}
