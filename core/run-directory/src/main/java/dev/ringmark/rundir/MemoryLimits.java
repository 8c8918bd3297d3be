package dev.ringmark.rundir;

import dev.ringmark.os.Platform;
import dev.ringmark.ring.ByteSizes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Checks how much more memory Linux would give this process. Rings in shared memory count against its cgroup. */
final class MemoryLimits {
    private final Path root;

    /** Reads {@code proc} and {@code sys} under that directory. */
    MemoryLimits(Path root) {
        this.root = root;
    }

    /** Throws if the rings would cause an OOM kill or swapping. Passes if the limits cannot be read. */
    void check(long neededBytes) throws IOException {
        refuseIfShort(neededBytes, 1024 * valueIn(root.resolve("proc/meminfo"), "MemAvailable:"), "on this machine");
        String groups = Platform.read(root.resolve("proc/self/cgroup").toString());
        for (String line : groups == null ? new String[0] : groups.split("\n", -1)) {
            String[] parts = line.split(":", 3);
            if (parts.length == 3 && parts[1].isEmpty()) {
                checkGroups(neededBytes, "sys/fs/cgroup", parts[2], "memory.max", "memory.current", "");
            } else if (parts.length == 3 && List.of(parts[1].split(",", -1)).contains("memory")) {
                checkGroups(
                        neededBytes,
                        "sys/fs/cgroup/memory",
                        parts[2],
                        "memory.limit_in_bytes",
                        "memory.usage_in_bytes",
                        "total_");
            }
        }
    }

    /** Checks from the process's own cgroup up to the root, which in a container is the only one visible. */
    private void checkGroups(long neededBytes, String mount, String group, String limit, String usage, String prefix)
            throws IOException {
        Path top = root.resolve(mount);
        Path own = Path.of(top + "/" + group).normalize();
        for (Path at = own.startsWith(top) ? own : top; at != null && at.startsWith(top); at = at.getParent()) {
            long limitBytes = valueIn(at.resolve(limit), "");
            if (limitBytes >= 0) {
                // The kernel reclaims page cache before it OOM-kills.
                long cached = Math.max(0, valueIn(at.resolve("memory.stat"), "\n" + prefix + "inactive_file "))
                        + Math.max(0, valueIn(at.resolve("memory.stat"), "\n" + prefix + "active_file "));
                long usedBytes = Math.max(0, valueIn(at.resolve(usage), "") - cached);
                refuseIfShort(
                        neededBytes,
                        Math.max(0, limitBytes - usedBytes),
                        "under the control group's limit of " + ByteSizes.format(limitBytes));
            }
        }
    }

    private static void refuseIfShort(long neededBytes, long freeBytes, String where) throws IOException {
        if (freeBytes >= 0 && freeBytes < neededBytes) {
            throw new IOException("cannot create rings: " + ByteSizes.format(neededBytes) + " of memory needed, "
                    + ByteSizes.format(freeBytes) + " free " + where + "; " + RunDirectory.SMALLER_RINGS);
        }
    }

    /** The number after a label, or -1. */
    private static long valueIn(Path file, String label) {
        String text = Platform.read(file.toString());
        int found = text == null ? -1 : ("\n" + text).indexOf(label);
        if (text == null || found < 0) {
            return -1;
        }
        String rest = ("\n" + text).substring(found + label.length()).stripLeading();
        int end = 0;
        while (end < rest.length() && Character.isDigit(rest.charAt(end))) {
            end++;
        }
        try {
            return Long.parseLong(rest, 0, end, 10);
        } catch (NumberFormatException noLimit) {
            return -1;
        }
    }
}
