package dev.ringmark.os;

/** What the system shows of the process with an {@code InstanceInfo#process identity}. */
public enum ProcessState {
    RUNNING,
    GONE,
    /** It is in another pid namespace, or this namespace has no {@code /proc}. */
    UNKNOWN;

    public static ProcessState of(String identity) {
        String own = Platform.processIdentity();
        String[] ours = own.split(" ", -1);
        String[] theirs = identity.split(" ", -1);
        if (!haveTheSamePids(ours, theirs)
                || !theirs[0].matches("\\d{1,18}")
                || !own.equals(Platform.processIdentity(ProcessHandle.current()))) {
            return UNKNOWN;
        }
        ProcessHandle process = ProcessHandle.of(Long.parseLong(theirs[0])).orElse(null);
        return process != null && Platform.processIdentity(process).equals(identity) ? RUNNING : GONE;
    }

    /** The third word is the pid namespace. macOS and Windows have none, and keep a start time that never changes. */
    private static boolean haveTheSamePids(String[] ours, String[] theirs) {
        return OperatingSystem.mayHaveProc()
                ? ours.length == 3 && theirs.length == 3 && ours[2].equals(theirs[2])
                : theirs.length == 2;
    }
}
