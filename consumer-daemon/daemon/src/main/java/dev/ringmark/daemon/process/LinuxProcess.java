package dev.ringmark.daemon.process;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code /proc} says about a process. Ids are those of this process's namespaces, unless they are "inner". */
public final class LinuxProcess {
    private static final Path PROC = Path.of("/proc");
    private static final Path SELF = PROC.resolve("self");
    private static final int SIGQUIT = 3;

    private final long pid;
    private final Path directory;

    private LinuxProcess(long pid) {
        this.pid = pid;
        directory = PROC.resolve(Long.toString(pid));
    }

    /** Null on other systems, and where {@code /proc} is another namespace's, whose ids would mean other processes. */
    public static @Nullable LinuxProcess of(long pid) {
        return isAvailable() ? new LinuxProcess(pid) : null;
    }

    /** Call it only once another process has been found. */
    public static LinuxProcess current() {
        return new LinuxProcess(Platform.pid());
    }

    /** By their ids. Empty where {@link #of} is null. */
    public static List<LinuxProcess> all() throws IOException {
        if (!isAvailable()) {
            return List.of();
        }
        return PrivateFiles.list(PROC).stream()
                .map(entry -> entry.getFileName().toString())
                .filter(name -> name.matches("\\d+"))
                .map(name -> new LinuxProcess(Long.parseLong(name)))
                .sorted(Comparator.comparingLong(LinuxProcess::pid))
                .toList();
    }

    /** Finds it in any pid namespace that is visible from here. */
    public static Optional<LinuxProcess> withIdentity(String identity) throws IOException {
        return all().stream().filter(process -> process.hasIdentity(identity)).findFirst();
    }

    public long pid() {
        return pid;
    }

    public boolean exists() {
        return Files.exists(directory);
    }

    /** One of its entries in {@code /proc}. */
    public Path entry(String name) {
        return directory.resolve(name);
    }

    /** What it gets from {@link Platform#processIdentity()}. */
    public String identity() throws IOException {
        String stat = read(entry("stat"));
        String startTicks = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 21)[19];
        return innerPid() + " " + startTicks + " " + Files.readSymbolicLink(entry("ns/pid"));
    }

    public boolean hasIdentity(String identity) {
        try {
            return identity.endsWith(" " + Files.readSymbolicLink(entry("ns/pid"))) && identity.equals(identity());
        } catch (IOException endedOrHidden) {
            return false;
        }
    }

    public long innerPid() throws IOException {
        // Linux has had this line since 4.1.
        long[] ids = read(entry("status")).contains("\nNSpid:") ? numbers("NSpid") : new long[] {pid};
        return ids[ids.length - 1];
    }

    /** Differs from {@link #pid} if that is the id of a thread. */
    public long threadGroup() throws IOException {
        return numbers("Tgid")[0];
    }

    /** The effective one. */
    public long userId() throws IOException {
        return numbers("Uid")[1];
    }

    public long groupId() throws IOException {
        return numbers("Gid")[1];
    }

    public long[] groups() throws IOException {
        return numbers("Groups");
    }

    public long innerUserId() throws IOException {
        long user = userId();
        if (!sharesNamespace("user")) {
            for (String line : read(entry("uid_map")).lines().toList()) {
                // The first inner id, the first id as the reader sees it, and their count.
                long[] range = parseNumbers(line);
                if (user >= range[1] && user - range[1] < range[2]) {
                    return range[0] + user - range[1];
                }
            }
        }
        return user;
    }

    /** The effective ones, as a mask. They count only in its own user namespace. */
    public long capabilities() throws IOException {
        return Long.parseUnsignedLong(status("CapEff"), 16);
    }

    /** Whether it is in this process's namespace of that kind. */
    public boolean sharesNamespace(String kind) throws IOException {
        Path ours = SELF.resolve("ns").resolve(kind);
        return !Files.exists(ours) || Files.readSymbolicLink(ours).equals(Files.readSymbolicLink(entry("ns/" + kind)));
    }

    public boolean sharesFiles() throws IOException {
        return sharesNamespace("mnt") && Files.isSameFile(entry("root"), Path.of("/"));
    }

    /** Stopped by a signal or a debugger, or frozen with its control group, as by {@code docker pause}. */
    public boolean isSuspended() throws IOException {
        Matcher group = Pattern.compile("(?m)^0::(/.*)$").matcher(read(entry("cgroup")));
        String events = group.find() ? Platform.read("/sys/fs/cgroup" + group.group(1) + "/cgroup.events") : null;
        return status("State").matches("[Tt].*") || (events != null && events.contains("frozen 1"));
    }

    public boolean catchesQuit() throws IOException {
        return (Long.parseUnsignedLong(status("SigCgt"), 16) & (1L << (SIGQUIT - 1))) != 0;
    }

    /** Falls back to the shell where JNA has no place to unpack its library. */
    public void sendQuit() throws IOException {
        try {
            Libc.load();
        } catch (IOException noLibrary) {
            Process shell = new ProcessBuilder("/bin/sh", "-c", "kill -" + SIGQUIT + " " + pid).start();
            if (shell.onExit().join().exitValue() != 0) {
                throw noLibrary;
            }
            return;
        }
        Libc.check("kill", Libc.kill(Math.toIntExact(pid), SIGQUIT));
    }

    /** As it was when the process started. */
    public Map<String, String> environment() throws IOException {
        Map<String, String> variables = new HashMap<>();
        for (String entry : read(entry("environ")).split("\0", -1)) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) {
                variables.putIfAbsent(parts[0], parts[1]);
            }
        }
        return variables;
    }

    /** With the program's name first. */
    public List<String> commandLine() throws IOException {
        return Pattern.compile("\0").splitAsStream(read(entry("cmdline"))).toList();
    }

    /** Linux cuts them to 15 bytes. */
    public Set<String> threadNames() throws IOException {
        return PrivateFiles.list(entry("task")).stream()
                .map(task -> Platform.read(task + "/comm"))
                .filter(Objects::nonNull)
                .map(String::strip)
                .collect(Collectors.toSet());
    }

    /** As the process itself names it, like the paths below. */
    public String workingDirectory() throws IOException {
        return belowRoot(List.of(Files.readSymbolicLink(entry("cwd")).toString()))
                .get(0);
    }

    public List<String> mappedFiles() throws IOException {
        return belowRoot(read(entry("maps"))
                .lines()
                .filter(line -> line.contains(" /"))
                .map(line -> line.substring(line.indexOf(" /") + 1).replace(" (deleted)", ""))
                .distinct()
                .toList());
    }

    public List<String> openFiles() throws IOException {
        List<String> files = new ArrayList<>();
        for (Path descriptor : PrivateFiles.list(entry("fd"))) {
            try {
                files.add(Files.readSymbolicLink(descriptor).toString());
            } catch (NoSuchFileException closedMeanwhile) {
                // It is no longer one of them.
            }
        }
        return belowRoot(files);
    }

    /** After {@code chroot}, {@code /proc} shows paths with the new root's own path in front. */
    private List<String> belowRoot(List<String> paths) throws IOException {
        String root = Files.readSymbolicLink(entry("root")).toString();
        return paths.stream()
                .map(path -> path.startsWith(root + "/") ? path.substring(root.length()) : path)
                .map(path -> path.equals(root) ? "/" : path)
                .toList();
    }

    private static boolean isAvailable() {
        try {
            return Files.readSymbolicLink(SELF).toString().equals(Long.toString(Platform.pid()));
        } catch (IOException | UnsupportedOperationException noProc) {
            return false;
        }
    }

    private long[] numbers(String key) throws IOException {
        return parseNumbers(status(key));
    }

    private static long[] parseNumbers(String text) {
        return Pattern.compile("\\d+")
                .matcher(text)
                .results()
                .mapToLong(number -> Long.parseLong(number.group()))
                .toArray();
    }

    private String status(String key) throws IOException {
        // Only a line feed ends a line: the process chooses the name in the first one.
        Matcher line = Pattern.compile("(?md)^" + key + ":[ \t]*(.*)$").matcher(read(entry("status")));
        if (!line.find()) {
            throw new IOException("its status has no " + key);
        }
        return line.group(1);
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
