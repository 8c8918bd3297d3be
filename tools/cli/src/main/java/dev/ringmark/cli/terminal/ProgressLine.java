package dev.ringmark.cli.terminal;

import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** The last line of the terminal, which the latest {@link Progress} may overwrite until something else needs it. */
public final class ProgressLine {
    private static final String ERASE = "\r\033[K";

    private final PrintWriter err;
    private final boolean onTerminal;
    private @Nullable Progress owner;
    private boolean drawn;

    ProgressLine(PrintWriter err, boolean onTerminal) {
        this.err = err;
        this.onTerminal = onTerminal;
    }

    /** Returns false if there is no terminal to draw on. */
    synchronized boolean claim(Progress progress) {
        owner = progress;
        return onTerminal;
    }

    synchronized void release(Progress progress) {
        if (progress.equals(owner)) {
            clear();
        }
    }

    /** Erases the current progress line, since results are about to be printed there. */
    synchronized void clear() {
        erase();
        owner = null;
    }

    synchronized void show(Progress progress, String text) {
        if (progress.equals(owner)) {
            drawn = true;
            err.append(ERASE).append(text).flush();
        }
    }

    public synchronized void printAbove(String message) {
        erase();
        err.println(message);
    }

    private void erase() {
        if (drawn) {
            drawn = false;
            err.append(ERASE).flush();
        }
    }
}
