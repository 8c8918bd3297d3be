package dev.ringmark.recorder.writer;

import dev.ringmark.Marker;
import java.util.stream.Collectors;

/** The current thread's stack as the text that an event carries. */
public final class StackTraces {
    /** Each frame costs about a microsecond. */
    private static final int MAX_FRAMES = 32;

    private static final String API_PACKAGE = Marker.class.getPackageName();
    private static final StackWalker WALKER = StackWalker.getInstance();

    private StackTraces() {}

    /** Never empty: for an empty string, babeltrace2 2.0.4 would show the previous event's stack. */
    public static String capture() {
        String stack = WALKER.walk(frames -> frames.dropWhile(StackTraces::isOurs)
                .limit(MAX_FRAMES)
                .map(StackTraces::describe)
                .collect(Collectors.joining("\n")));
        return stack.isEmpty() ? "(no frames)" : stack.replace('\0', '?');
    }

    private static boolean isOurs(StackWalker.StackFrame frame) {
        String name = frame.getClassName();
        String itsPackage = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        return itsPackage.equals(API_PACKAGE)
                || itsPackage.startsWith(API_PACKAGE + ".recorder")
                || itsPackage.startsWith(API_PACKAGE + ".agent")
                || name.startsWith("java.lang.Ringmark");
    }

    private static String describe(StackWalker.StackFrame frame) {
        String place = frame.getFileName() == null ? "unknown" : frame.getFileName();
        return frame.getClassName() + "." + frame.getMethodName() + "(" + place
                + (frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber()) + ")";
    }
}
