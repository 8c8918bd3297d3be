package dev.ringmark.cli.terminal;

/** The exit statuses that every command shares. */
public final class ExitStatus {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;

    /** The result leaves out what was damaged. */
    public static final int PARTIAL = 3;

    private ExitStatus() {}
}
