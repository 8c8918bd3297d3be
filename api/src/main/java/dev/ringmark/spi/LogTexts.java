package dev.ringmark.spi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of a logged argument or exception. Their classes are the service's, and may throw. */
final class LogTexts {
    /** A recording cuts text at 4096 bytes, which would cost an exception its causes. */
    private static final int MAX_CHARS = 3900;

    private static final int MAX_CAUSES = 8;
    private static final int MAX_HEADING_CHARS = 400;

    private LogTexts() {}

    static @Nullable String ofArgument(@Nullable Object argument) {
        if (argument == null || argument instanceof String) {
            return (String) argument;
        }
        try {
            if (argument.getClass().isArray()) {
                String wrapped = Arrays.deepToString(new Object[] {argument});
                return wrapped.substring(1, wrapped.length() - 1);
            }
            return argument.toString();
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            return "[" + argument.getClass().getName() + ".toString() threw "
                    + e.getClass().getName() + "]";
        }
    }

    /** Like {@code printStackTrace}, with an equal share of the room for each cause. */
    static String of(Throwable thrown) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = thrown;
                cause != null && chain.size() < MAX_CAUSES && !chain.contains(cause);
                cause = cause.getCause()) {
            chain.add(cause);
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < chain.size(); i++) {
            int limit = text.length() + (MAX_CHARS - text.length()) / (chain.size() - i);
            String heading = String.valueOf(ofArgument(chain.get(i)));
            text.append(i == 0 ? "" : "\nCaused by: ")
                    .append(heading, 0, Math.min(heading.length(), MAX_HEADING_CHARS));
            appendFrames(chain.get(i).getStackTrace(), limit, text);
        }
        return text.toString();
    }

    private static void appendFrames(StackTraceElement[] frames, int limit, StringBuilder text) {
        for (int i = 0; i < frames.length; i++) {
            String line = "\n\tat " + frames[i];
            if (text.length() + line.length() > limit) {
                text.append("\n\t... ").append(frames.length - i).append(" more");
                return;
            }
            text.append(line);
        }
    }
}
