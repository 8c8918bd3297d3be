package dev.ringmark.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of the commands that read traces. */
final class TraceOptions {
    @Option(
            names = "--format",
            paramLabel = "text|json",
            converter = OutputFormat.Converter.class,
            description = "The form of the output; text by default.")
    OutputFormat format = OutputFormat.TEXT;

    @Parameters(paramLabel = "DIR", arity = "1..*", description = "A trace, or a directory to search for traces.")
    List<Path> directories = new ArrayList<>();
}
