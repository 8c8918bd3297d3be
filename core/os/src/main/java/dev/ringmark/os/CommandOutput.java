package dev.ringmark.os;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Asks a system program for what Linux shows in {@code /proc}. */
final class CommandOutput {
    private static final int MAX_BYTES = 1024;

    private CommandOutput() {}

    /** Without the white space around it. Null if the program cannot run, or prints nothing. */
    static @Nullable String of(String... command) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            process.getOutputStream().close();
            try (InputStream out = process.getInputStream()) {
                String text = new String(out.readNBytes(MAX_BYTES), StandardCharsets.UTF_8).strip();
                return text.isEmpty() ? null : text;
            }
        } catch (IOException | SecurityException e) {
            return null;
        }
    }
}
