package dev.ringmark.os;

/** A terminal's foreground process group, which is the one that Ctrl-C signals. */
public final class ForegroundJob {
    /** The property with the id of a JVM that started this one to run its command, and waits for it. */
    public static final String LAUNCHER_PROPERTY = "ringmark.internal.launcher";

    private ForegroundJob() {}

    /** Whether this process leads the group, or its launcher does. */
    public static boolean isLedByThisCommand() {
        String launcher = System.getProperty(LAUNCHER_PROPERTY);
        String stat = Platform.read("/proc/self/stat");
        if (stat != null) {
            // After the name: state, parent, group, session, terminal, the terminal's foreground group.
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 7);
            return leads(launcher == null ? stat.substring(0, stat.indexOf(' ')) : launcher, fields[2], fields[5]);
        } else if (OperatingSystem.isWindows()) {
            return false;
        }
        String pid = Long.toString(Platform.pid());
        String answer = CommandOutput.of("/bin/ps", "-o", "pgid=", "-o", "tpgid=", "-p", pid);
        String[] groups = answer == null ? new String[0] : answer.split("\\s+", -1);
        return groups.length == 2 && leads(launcher == null ? pid : launcher, groups[0], groups[1]);
    }

    private static boolean leads(String pid, String group, String foregroundGroup) {
        return pid.equals(group) && group.equals(foregroundGroup);
    }
}
