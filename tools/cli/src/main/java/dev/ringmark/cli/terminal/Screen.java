package dev.ringmark.cli.terminal;

import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;

/** Draws one frame over another on a terminal. It changes no mode for longer than a write, so there is none to restore. */
public final class Screen {
    private static final String HOME = "\033[H";
    private static final String ERASE_LINE = "\033[2K";
    private static final String ERASE_BELOW = "\033[J";
    private static final String CUT_LONG_LINES = "\033[?7l";
    private static final String WRAP_LONG_LINES = "\033[?7h";

    private static final int USUAL_HEIGHT = 24;
    private static final int MAX_MESSAGES = 3;

    private final OutputStream out;
    private final Deque<String> messages = new ArrayDeque<>();

    public Screen(OutputStream out) {
        this.out = out;
    }

    /** Whether standard input and output are a terminal that can move its cursor. */
    @SuppressWarnings("SystemConsoleNull") // It can be null on 17, and the newer way is covered too.
    public static boolean isThere() {
        Console console = System.console();
        if (console == null || System.getenv().getOrDefault("TERM", "dumb").equals("dumb")) {
            return false;
        }
        try {
            // From JDK 22 to 24 there is a console for a pipe too.
            return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException before22) {
            return true;
        }
    }

    /** Repeats the message below each frame, which would otherwise erase it. Safe to call from any thread. */
    public synchronized void keep(String message) {
        messages.add("ringmark: " + Terminal.escapeAroundPaths(message));
        if (messages.size() > MAX_MESSAGES) {
            messages.remove();
        }
    }

    /** Asks for the frame with ever fewer rows in its tables, until it fits. */
    public void draw(IntFunction<String> frame) throws IOException {
        List<String> footer = footer();
        // The cursor takes the last line.
        int room = Math.max(2, height() - 1 - footer.size());
        List<String> lines = frame.apply(room).lines().toList();
        for (int rows = room - 1; rows > 0 && lines.size() > room; rows--) {
            lines = frame.apply(rows).lines().toList();
        }
        List<String> shown = new ArrayList<>(lines.subList(0, Math.min(lines.size(), room)));
        if (lines.size() > room) {
            shown.set(room - 1, "(" + (lines.size() - room + 1) + " more lines than the terminal has)");
        }
        shown.addAll(footer);
        StringBuilder text = new StringBuilder(CUT_LONG_LINES + HOME);
        shown.forEach(line -> text.append(ERASE_LINE).append(line).append('\n'));
        out.write(text.append(ERASE_BELOW + WRAP_LONG_LINES).toString().getBytes(StandardCharsets.UTF_8));
    }

    private synchronized List<String> footer() {
        return List.copyOf(messages);
    }

    /** Java cannot ask the terminal itself. */
    private static int height() {
        try {
            Process stty = new ProcessBuilder("stty", "size")
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (InputStream size = stty.getInputStream()) {
                int rows = Integer.parseInt(new String(size.readAllBytes(), StandardCharsets.UTF_8).split(" ", -1)[0]);
                return rows > 0 ? rows : USUAL_HEIGHT;
            }
        } catch (IOException | NumberFormatException noAnswer) {
            return USUAL_HEIGHT;
        }
    }
}
