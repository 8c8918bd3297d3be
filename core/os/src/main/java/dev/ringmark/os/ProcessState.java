package dev.ringmark.os;

/** What {@code /proc} shows of the process with an {@code InstanceInfo#process identity}. */
public enum ProcessState {
    RUNNING,
    GONE,
    /** It is in another pid namespace, or this namespace has no {@code /proc}. */
    UNKNOWN;

    public static ProcessState of(String identity) {
        String own = Platform.processIdentity();
        String[] ours = own.split(" ", -1);
        String[] theirs = identity.split(" ", -1);
        if (ours.length != 3
                || theirs.length != 3
                || !ours[2].equals(theirs[2])
                || !theirs[0].matches("\\d{1,18}")
                || !own.equals(Platform.processIdentity(ProcessHandle.current()))) {
            return UNKNOWN;
        }
        ProcessHandle process = ProcessHandle.of(Long.parseLong(theirs[0])).orElse(null);
        return process != null && Platform.processIdentity(process).equals(identity) ? RUNNING : GONE;
    }
}
