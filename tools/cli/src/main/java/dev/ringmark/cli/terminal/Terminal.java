package dev.ringmark.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.os.OperatingSystem;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;

/**
 * Where a command's output goes.
 *
 * @param out for results only; unlike {@code System.out}, it throws when a write fails
 * @param err for everything else
 */
public record Terminal(OutputStream out, PrintWriter err, ProgressLine progressLine) {
    /** The launcher sets it to true if stderr is a terminal. */
    public static final String PROPERTY = "ringmark.internal.terminal";

    /** One that shows no progress. */
    public static Terminal of(OutputStream out, OutputStream err) {
        PrintWriter writer = new PrintWriter(err, true, UTF_8);
        return new Terminal(out, writer, new ProgressLine(writer, false));
    }

    public static Terminal standard() {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        if (!errorsGoToTerminal()) {
            return of(out, System.err);
        }
        PrintWriter writer = new PrintWriter(System.err, true, UTF_8);
        ProgressLine line = new ProgressLine(writer, true);
        // A pipe may lead to a pager on the same terminal.
        return new Terminal(
                new File("/dev/stdout").isFile() ? out : new ProgressErasingStream(out, line), writer, line);
    }

    /** Writes one line to stderr. It is escaped, since it may quote a trace or a file's name. */
    public void report(String message) {
        progressLine.printAbove("ringmark: " + escapeAroundPaths(message));
    }

    /** On Windows it leaves backslashes single, so that a path can be pasted. */
    public static String escapeAroundPaths(String text) {
        String escaped = Escapes.forTerminal(text);
        return OperatingSystem.isWindows() ? escaped.replace("\\\\", "\\") : escaped;
    }

    /** Java cannot ask whether stderr is a terminal, so the launcher passes that in. */
    private static boolean errorsGoToTerminal() {
        return Boolean.getBoolean(PROPERTY)
                && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
    }

    private static final class ProgressErasingStream extends FilterOutputStream {
        private final ProgressLine line;

        ProgressErasingStream(OutputStream out, ProgressLine line) {
            super(out);
            this.line = line;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > 0) {
                line.clear();
                out.write(bytes, offset, length);
            }
        }
    }
}
