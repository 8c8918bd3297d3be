package dev.ringmark.agent.jvm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The cgroups, of version 1 or 2, whose CPU quota limits this process: its own and those above it that it can see. */
final class CpuGroups {
    private static final Pattern THROTTLED = Pattern.compile("(?m)^throttled_(usec|time) (\\d{1,18})$");
    private static final Pattern OCTAL_ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final long UNKNOWN = -1;

    /** The last sum in each {@code cpu.stat}. */
    private final Map<Path, Long> sumsNs = new LinkedHashMap<>();

    private CpuGroups() {}

    /** @param process a directory like {@code /proc/self} */
    static CpuGroups of(Path process) {
        CpuGroups groups = new CpuGroups();
        try {
            List<String> mounts = read(process.resolve("mountinfo")).lines().toList();
            for (String membership : read(process.resolve("cgroup")).lines().toList()) {
                String[] parts = membership.split(":", 3);
                if (parts.length == 3 && (parts[1].isEmpty() || hasCpu(parts[1]))) {
                    mounts.forEach(mount -> groups.addIfMountedBy(mount, parts[1].isEmpty(), Path.of(parts[2])));
                }
            }
        } catch (IOException | InvalidPathException notLinux) {
            // Then there are none.
        }
        return groups;
    }

    boolean isEmpty() {
        return sumsNs.isEmpty();
    }

    /** The time throttled since the last call, in the group that was throttled most. */
    long newlyThrottledNs() {
        long mostNs = 0;
        for (Map.Entry<Path, Long> group : sumsNs.entrySet()) {
            long sumNs = sumNs(group.getKey());
            if (sumNs != UNKNOWN) {
                mostNs = Math.max(mostNs, sumNs - group.setValue(sumNs));
            }
        }
        return mostNs;
    }

    /**
     * As proc(5) has it: the mount's root and mount point are fields 4 and 5, and its type and options follow a dash.
     */
    private void addIfMountedBy(String mount, boolean isVersion2, Path group) {
        List<String> fields = List.of(mount.split(" ", -1));
        int dash = fields.indexOf("-");
        if (dash < 5 || dash + 3 >= fields.size()) {
            return;
        }
        String type = fields.get(dash + 1);
        if (isVersion2 ? type.equals("cgroup2") : type.equals("cgroup") && hasCpu(fields.get(dash + 3))) {
            Path root = unescaped(fields.get(3));
            Path place = unescaped(fields.get(4));
            Path own = group.startsWith(root)
                    ? place.resolve(root.relativize(group)).normalize()
                    : place;
            for (Path directory = own;
                    directory != null && directory.startsWith(place);
                    directory = directory.getParent()) {
                Path stat = directory.resolve("cpu.stat");
                long sumNs = sumNs(stat);
                if (sumNs != UNKNOWN) {
                    sumsNs.put(stat, sumNs);
                }
            }
        }
    }

    private static boolean hasCpu(String controllers) {
        return List.of(controllers.split(",", -1)).contains("cpu");
    }

    private static Path unescaped(String field) {
        return Path.of(OCTAL_ESCAPE
                .matcher(field)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 8)))));
    }

    private static long sumNs(Path stat) {
        try {
            Matcher line = THROTTLED.matcher(read(stat));
            return !line.find()
                    ? UNKNOWN
                    : (line.group(1).equals("usec") ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS)
                            .toNanos(Long.parseLong(line.group(2)));
        } catch (IOException goneOrHidden) {
            return UNKNOWN;
        }
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
