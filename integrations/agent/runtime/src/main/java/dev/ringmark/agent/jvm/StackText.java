package dev.ringmark.agent.jvm;

import java.util.IdentityHashMap;
import java.util.StringJoiner;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import org.jspecify.annotations.Nullable;

/** Formats JFR's stack traces, a line for each frame from the innermost. JFR gives equal stacks as one object. */
final class StackText {
    private static final int MAX_FRAMES = 32;
    private static final int MAX_KNOWN = 1024;

    private final IdentityHashMap<RecordedStackTrace, String> known = new IdentityHashMap<>();

    @Nullable
    String of(@Nullable RecordedStackTrace stack) {
        if (known.size() == MAX_KNOWN) {
            known.clear();
        }
        return stack == null ? null : known.computeIfAbsent(stack, StackText::format);
    }

    static String nameOf(@Nullable RecordedMethod method, String separator) {
        return method == null || method.getType() == null
                ? "?"
                : method.getType().getName() + separator + method.getName();
    }

    private static String format(RecordedStackTrace stack) {
        StringJoiner lines = new StringJoiner("\n");
        int count = 0;
        for (RecordedFrame frame : stack.getFrames()) {
            RecordedMethod method = frame.getMethod();
            if ((method == null || !method.isHidden()) && count++ < MAX_FRAMES) {
                lines.add(nameOf(method, ".") + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : ""));
            }
        }
        return lines.toString();
    }
}
