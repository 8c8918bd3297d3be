package dev.ringmark.os;

/** The systems between which Ringmark has to tell. */
public enum OperatingSystem {
    LINUX,
    MACOS,
    WINDOWS,
    OTHER;

    /** As the JDK gives it, for messages. */
    public static final String NAME = System.getProperty("os.name", "");

    public static final OperatingSystem CURRENT = named(NAME);

    public static boolean isWindows() {
        return CURRENT == WINDOWS;
    }

    /** Any user of Windows may create {@code \proc}, so what lies there must not be believed. */
    static boolean mayHaveProc() {
        return CURRENT != MACOS && CURRENT != WINDOWS;
    }

    private static OperatingSystem named(String name) {
        if (name.equals("Linux")) {
            return LINUX;
        } else if (name.startsWith("Mac")) {
            return MACOS;
        }
        return name.startsWith("Windows") ? WINDOWS : OTHER;
    }
}
