package dev.ringmark.cli.terminal;

import picocli.CommandLine.Option;

/** The choice between text and JSON. */
public final class FormatOption {
    @Option(
            names = "--format",
            paramLabel = "text|json",
            converter = OutputFormat.Converter.class,
            description = "The form of the output; text by default.")
    public OutputFormat format = OutputFormat.TEXT;
}
