package dev.ringmark.cli.read;

import dev.ringmark.analysis.export.SampleCut;
import dev.ringmark.analysis.export.Timeline;
import dev.ringmark.analysis.output.AtomicOutput;
import dev.ringmark.analysis.samples.CollapsedStacks;
import dev.ringmark.cli.terminal.ExitStatus;
import dev.ringmark.cli.terminal.HelpOption;
import dev.ringmark.cli.terminal.Terminal;
import dev.ringmark.decoder.EventCursor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "export",
        description = {
            "Convert traces for other tools.",
            "",
            "parquet is a dataset by event, date and host, to which each run adds the chunks that are new. perfetto and chrome"
                    + " (JSON) are one file for a viewer of time lines, such as ui.perfetto.dev. ctf is a smaller trace of what is"
                    + " selected. collapsed is the stacks of samples, for a flame graph; there -e, -x, --filter and --trace-id"
                    + " choose the spans whose samples count.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ringmark export traces -o shop.pftrace",
            "  ringmark export traces -o shop.json.gz",
            "  ringmark export traces --format parquet -o tables",
            "  ringmark export traces --format ctf --from -10s -o incident",
            "  ringmark export traces --operation 'GET /orders/{id}' --slowest 1%% -o slow.collapsed"
        })
public final class ExportCommand implements Callable<Integer> {
    private static final Path STDOUT = Path.of("-");
    private static final int GZIP_BUFFER_BYTES = 64 << 10;

    /** Returns messages for the user about what the output lacks. */
    private interface StreamFormat {
        List<String> write(EventCursor cursor, OutputStream out) throws IOException;
    }

    private final Terminal terminal;
    private final CommandLine line;
    private boolean failed;

    @Mixin
    HelpOption help = new HelpOption();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            converter = ExportFormat.Converter.class,
            description =
                    "parquet, perfetto, chrome, collapsed or ctf. By default, what the output's name ends in: .parquet,"
                            + " .pftrace, .json, .collapsed or .ctf.")
    @Nullable
    ExportFormat format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            description = "Where to write; - is stdout, and a file that ends in .gz is compressed. Default:"
                    + " trace-parquet, trace.pftrace, trace.json, trace.collapsed or trace-cut here.")
    @Nullable
    Path output;

    @Option(
            names = "--force",
            description = "Replace a file, or start a Parquet dataset anew. A trace is never replaced.")
    boolean force;

    @Mixin
    CollapsedOptions collapsed = new CollapsedOptions();

    @Mixin
    MemoryOption memory = new MemoryOption();

    @Mixin
    TraceOptions options = new TraceOptions();

    private ExportCommand(Terminal terminal) {
        this.terminal = terminal;
        line = new CommandLine(this);
    }

    public static CommandLine commandLine(Terminal terminal) {
        return new ExportCommand(terminal).line;
    }

    @Override
    public Integer call() {
        ExportFormat chosen = chooseFormat();
        String mistake = collapsed.mistakeFor(chosen);
        if (mistake != null) {
            throw new ParameterException(line, mistake);
        }
        Path path = output == null ? Path.of(chosen.defaultName) : output;
        if ((chosen == ExportFormat.PARQUET || chosen == ExportFormat.CTF) && path.equals(STDOUT)) {
            throw new ParameterException(line, "this format is a directory, which cannot go to stdout");
        }
        if (chosen == ExportFormat.PARQUET) {
            return new DatasetExport(terminal, options, path, memory.bytes).run(force);
        }
        int status = TraceReading.run(options, terminal, cursor -> export(cursor, chosen, path));
        return failed ? ExitStatus.FAILED : status;
    }

    private ExportFormat chooseFormat() {
        if (format != null) {
            return format;
        }
        return ExportFormat.of(String.valueOf(output))
                .orElseThrow(
                        () -> new ParameterException(
                                line,
                                "give --format, or an output whose name ends in .parquet, .pftrace, .json, .collapsed or .ctf"));
    }

    private void export(EventCursor cursor, ExportFormat chosen, Path path) throws IOException {
        try {
            List<String> notes = switch (chosen) {
                case PARQUET -> throw new IllegalStateException("a dataset has cursors of its own");
                case PERFETTO -> writeStream(cursor, path, Timeline::writePerfetto);
                case CHROME -> writeStream(cursor, path, Timeline::writeChromeJson);
                case COLLAPSED -> writeStream(cursor, path, (events, out) -> collapsed.write(events, options, out));
                case CTF -> writeCut(cursor, path);
            };
            notes.forEach(terminal::report);
            if (!isStream(path)) {
                terminal.report("wrote " + path);
            }
        } catch (CollapsedStacks.NothingToExport e) {
            failed = true;
            terminal.report(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            if (isStream(path)) {
                throw e;
            }
            failed = true;
            terminal.report("cannot write " + path + ": " + e.getMessage());
        }
    }

    /** An earlier CTF export cannot be told from a recording, so an existing trace is never replaced. */
    private List<String> writeCut(EventCursor cursor, Path path) throws IOException {
        try (AtomicOutput destination = AtomicOutput.directory(path)) {
            SampleCut.write(cursor, destination.draft());
            destination.commit();
        }
        for (Path source : options.directories) {
            if (path.toRealPath().startsWith(source.toRealPath())) {
                return List.of("the cut is below " + source + ", so reading that now gives its events twice");
            }
        }
        return List.of();
    }

    private List<String> writeStream(EventCursor cursor, Path path, StreamFormat writer) throws IOException {
        if (path.equals(STDOUT)) {
            return writer.write(cursor, terminal.out());
        }
        if (isStream(path)) {
            return writeFile(cursor, path, path, writer);
        }
        try (AtomicOutput destination = AtomicOutput.file(path, this::checkForce)) {
            List<String> notes = writeFile(cursor, path, destination.draft(), writer);
            destination.commit();
            return notes;
        }
    }

    private static List<String> writeFile(EventCursor cursor, Path name, Path file, StreamFormat writer)
            throws IOException {
        boolean compressed = name.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out = compressed ? new GZIPOutputStream(plain, GZIP_BUFFER_BYTES) : plain) {
            return writer.write(cursor, out);
        }
    }

    private void checkForce() throws IOException {
        if (!force) {
            throw new IOException("it exists; add --force to replace it");
        }
    }

    private static boolean isStream(Path path) {
        return path.equals(STDOUT) || AtomicOutput.isStream(path);
    }
}
