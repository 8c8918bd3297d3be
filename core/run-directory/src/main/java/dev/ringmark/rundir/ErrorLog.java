package dev.ringmark.rundir;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The last few problems of a service or the daemon, in a file that {@code status} can read even after a crash. */
public final class ErrorLog {
    private static final int MAX_ENTRIES = 20;
    private static final int MAX_MESSAGE_CHARS = 2000;

    /** One problem, at its wall-clock time. */
    public record Problem(long timeMs, String message) {}

    private final Path file;
    private final Deque<KeyValues> recent = new ArrayDeque<>();

    ErrorLog(Path file) {
        this.file = file;
    }

    /** Only one process may write the file. A failed write is ignored, so report the message elsewhere too. */
    public synchronized void add(String message) {
        if (recent.size() == MAX_ENTRIES) {
            recent.removeFirst();
        }
        recent.add(new KeyValues()
                .with("time_ms", System.currentTimeMillis())
                .with("message", message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS))));
        StringBuilder text = new StringBuilder();
        for (KeyValues entry : recent) {
            text.append(entry.toText());
        }
        try {
            PrivateFiles.replace(file, text.toString());
        } catch (IOException | SecurityException noRoom) {
            // The next add writes this entry too.
        }
    }

    /** Oldest first. */
    public List<Problem> read() throws IOException {
        List<Problem> problems = new ArrayList<>();
        try {
            for (KeyValues entry : KeyValues.parseAll(PrivateFiles.readText(file, KeyValues.MAX_FILE_BYTES))) {
                problems.add(new Problem(entry.number("time_ms"), entry.text("message")));
            }
        } catch (NoSuchFileException noProblems) {
            return List.of();
        }
        return problems;
    }
}
