package dev.ringmark.spi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts logged arguments and exceptions to text. Their methods are the service's code, and may throw. */
final class LogTexts {
    /** A recording truncates text at 4096 bytes, which would cut off an exception's causes. */
    private static final int MAX_CHARS = 3900;

    private static final int MAX_PARTS = 12;
    private static final int MAX_HEADING_CHARS = 400;

    /** An exception, one of its causes or one that it suppressed. */
    private record Part(Throwable thrown, String label, String indent) {}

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
        } catch (Throwable e) {
            return "[" + argument.getClass().getName() + ".toString() threw "
                    + e.getClass().getName() + "]";
        }
    }

    /** Like {@code printStackTrace}, with an equal share of the room for each cause and suppressed exception. */
    static String of(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        try {
            List<Part> parts = new ArrayList<>();
            addParts(new Part(thrown, "", ""), MAX_PARTS, parts);
            for (int i = 0; i < parts.size(); i++) {
                Part part = parts.get(i);
                int share = (MAX_CHARS - text.length()) / (parts.size() - i);
                int limit = text.length() + share;
                String heading = String.valueOf(ofArgument(part.thrown()));
                text.append(i == 0 ? "" : "\n").append(part.indent()).append(part.label());
                text.append(heading, 0, Math.min(heading.length(), Math.min(MAX_HEADING_CHARS, Math.max(0, share))));
                appendFrames(part, limit, text);
            }
        } catch (Throwable e) {
            text.append(
                    "[" + thrown.getClass().getName() + " threw " + e.getClass().getName() + "]");
        }
        return text.toString();
    }

    /** Suppressed exceptions get at most half of the remaining parts, since the causes matter more. */
    private static void addParts(Part part, int maxParts, List<Part> parts) {
        if (parts.size() >= maxParts || parts.stream().map(Part::thrown).anyMatch(part.thrown()::equals)) {
            return;
        }
        parts.add(part);
        int maxWithSuppressed = (parts.size() + maxParts + 1) / 2;
        for (Throwable suppressed : part.thrown().getSuppressed()) {
            addParts(new Part(suppressed, "Suppressed: ", part.indent() + "\t"), maxWithSuppressed, parts);
        }
        Throwable cause = part.thrown().getCause();
        if (cause != null) {
            addParts(new Part(cause, "Caused by: ", part.indent()), maxParts, parts);
        }
    }

    private static void appendFrames(Part part, int limit, StringBuilder text) {
        StackTraceElement[] frames = part.thrown().getStackTrace();
        for (int i = 0; i < frames.length; i++) {
            String line = "\n" + part.indent() + "\tat " + frames[i];
            if (text.length() + line.length() > limit) {
                text.append("\n" + part.indent() + "\t... " + (frames.length - i) + " more");
                return;
            }
            text.append(line);
        }
    }
}
