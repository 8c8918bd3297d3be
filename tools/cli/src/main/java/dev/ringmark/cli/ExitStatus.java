package dev.ringmark.cli;

/** The exit statuses that every command shares. */
final class ExitStatus {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;

    /** The result leaves out what was damaged. */
    static final int PARTIAL = 3;

    private ExitStatus() {}
}
