package dev.ringmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.text.Escapes;
import java.io.OutputStream;
import java.io.PrintWriter;

/**
 * Where a command's output goes.
 *
 * @param out for results only; unlike {@code System.out}, it throws when a write fails
 * @param err for everything else
 */
record Terminal(OutputStream out, PrintWriter err) {
    static Terminal of(OutputStream out, OutputStream err) {
        return new Terminal(out, new PrintWriter(err, true, UTF_8));
    }

    /** Writes one line to stderr. It is escaped, since it may quote a trace or a file's name. */
    void report(String message) {
        err.println("ringmark: " + Escapes.forTerminal(message));
    }
}
