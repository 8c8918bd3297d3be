package dev.ringmark.os;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Everything that Ringmark assumes about Linux, each with a fallback for other systems. */
public final class Platform {
    /** The resolution of {@link #uptimeNs}. */
    public static final long UPTIME_STEP_NS = 10_000_000;

    private static final long UNKNOWN_USER = -1;
    private static final long USER_ID = readUserId();

    private static @Nullable String processIdentity;

    private Platform() {}

    /**
     * The same for all of a user's processes, so not under {@code java.io.tmpdir} if that can be helped: a terminal, an
     * IDE, a build tool and launchd may each set another. It is named by user id, since containers often have no name for
     * the user.
     */
    public static Path defaultRunDirectory() {
        Path parent = Path.of(
                switch (OperatingSystem.CURRENT) {
                    case MACOS -> "/tmp";
                    case WINDOWS -> System.getenv().getOrDefault("LOCALAPPDATA", System.getProperty("user.home"));
                    case LINUX, OTHER ->
                        Files.isDirectory(Path.of("/dev/shm")) ? "/dev/shm" : System.getProperty("java.io.tmpdir");
                });
        return parent.resolve("ringmark-" + (USER_ID == UNKNOWN_USER ? System.getProperty("user.name") : USER_ID));
    }

    /** A path from a setting. No shell has expanded a {@code ~} in a property or in a unit file. */
    public static Path path(String text) {
        boolean home = text.equals("~") || text.startsWith("~/") || text.startsWith("~" + File.separator);
        return Path.of(home ? System.getProperty("user.home") + text.substring(1) : text);
    }

    /** Decodes an absolute path as UTF-8. {@code Path.of} uses the locale's charset, and under C rejects non-ASCII. */
    public static Path storedPath(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length == text.length() || !text.startsWith("/")) {
            return Path.of(text);
        }
        String escaped = HexFormat.of().withPrefix("%").formatHex(bytes);
        return Path.of(URI.create("file://" + escaped.replace("%2f", "/")));
    }

    /** Undoes {@link #storedPath}. */
    public static String storedText(Path path) {
        String text = path.toString();
        // The names of Windows are Unicode in any locale.
        if (text.getBytes(StandardCharsets.UTF_8).length == text.length() || !text.startsWith("/")) {
            return text;
        }
        String decoded = path.toUri().getPath();
        return decoded.endsWith("/") ? decoded.substring(0, decoded.length() - 1) : decoded;
    }

    /** Never asks DNS, which would open a network connection. */
    public static String hostName() {
        String name = read("/proc/sys/kernel/hostname");
        if (name == null && OperatingSystem.CURRENT == OperatingSystem.MACOS) {
            name = CommandOutput.of("/bin/hostname");
        }
        if (name == null) {
            name = System.getenv(OperatingSystem.isWindows() ? "COMPUTERNAME" : "HOSTNAME");
        }
        return name == null ? "localhost" : name.strip();
    }

    /** As the process itself sees it. {@code /proc} may be another namespace's. */
    public static long pid() {
        return ProcessHandle.current().pid();
    }

    /** Distinguishes this process from one that has the same pid later, or in another container. */
    public static synchronized String processIdentity() {
        if (processIdentity == null) {
            processIdentity = readProcessIdentity(ProcessHandle.current(), "/proc/self");
        }
        return processIdentity;
    }

    /** That process's own {@link #processIdentity}, provided that it is in the same pid namespace. */
    public static String processIdentity(ProcessHandle process) {
        return readProcessIdentity(process, "/proc/" + process.pid());
    }

    private static String readProcessIdentity(ProcessHandle process, String directory) {
        String stat = read(directory + "/stat");
        try {
            if (stat != null) {
                String startTicks = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 21)[19];
                return process.pid() + " " + startTicks + " " + Files.readSymbolicLink(Path.of(directory, "ns/pid"));
            }
        } catch (IOException | IndexOutOfBoundsException e) {
            // Falls back to the start time, which is nearly always enough.
        }
        return process.pid() + " " + process.info().startInstant().orElse(null);
    }

    /** Ringmark's version. Only a jar has a manifest to take it from. */
    public static String release() {
        return Objects.requireNonNullElse(Platform.class.getPackage().getImplementationVersion(), "(unknown release)");
    }

    /** Identifies the origin of the monotonic clock. */
    public static @Nullable UUID bootId() {
        String id = read("/proc/sys/kernel/random/boot_id");
        try {
            return id == null ? null : UUID.fromString(id.strip());
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** The time since the boot, including suspends, rounded down to 10 ms. Negative if it is unknown. */
    public static long uptimeNs() {
        String uptime = read("/proc/uptime");
        try {
            return uptime == null
                    ? -1
                    : Long.parseLong(uptime.substring(0, uptime.indexOf(' ')).replace(".", "")) * UPTIME_STEP_NS;
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            return -1;
        }
    }

    /** The name of the native library's architecture, or null where there is none. */
    public static @Nullable String linuxArchitecture() {
        if (OperatingSystem.CURRENT != OperatingSystem.LINUX) {
            return null;
        }
        return switch (System.getProperty("os.arch", "")) {
            case "amd64", "x86_64" -> "x86_64";
            case "aarch64" -> "aarch64";
            default -> null;
        };
    }

    /** If so, the kernel has found that the CPU's counter is steady and the same on every CPU. */
    public static boolean kernelUsesCounter() {
        String source = read("/sys/devices/system/clocksource/clocksource0/current_clocksource");
        return "tsc\n".equals(source) || "arch_sys_counter\n".equals(source);
    }

    /** The kernel's random UUID takes microseconds; the first {@code UUID.randomUUID} loads the security providers. */
    public static UUID randomId() {
        String id = read("/proc/sys/kernel/random/uuid");
        try {
            return id == null ? UUID.randomUUID() : UUID.fromString(id.strip());
        } catch (IllegalArgumentException e) {
            return UUID.randomUUID();
        }
    }

    public static boolean standardErrorIsTerminal() {
        return isTerminal(2);
    }

    /** Whether somebody sees a question, and can type its answer. */
    public static boolean isInteractive() {
        return isTerminal(0) && isTerminal(2) && ForegroundJob.isLedByThisCommand();
    }

    private static boolean isTerminal(int descriptor) {
        if (!OperatingSystem.mayHaveProc()) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Negative if it is unknown. */
    public static long userId() {
        return USER_ID;
    }

    public static boolean isOwnedByThisUser(Path path) throws IOException {
        if (USER_ID != UNKNOWN_USER) {
            return Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS) instanceof Integer owner
                    && Integer.toUnsignedLong(owner) == USER_ID;
        }
        return FileOwners.isThisUser(Files.getOwner(path, LinkOption.NOFOLLOW_LINKS));
    }

    /** The line gives the real, effective, saved and file-system ids. New files get the last. */
    private static long readUserId() {
        String status = read("/proc/self/status");
        int line = status == null ? -1 : status.indexOf("\nUid:");
        if (status == null || line < 0) {
            return UNKNOWN_USER;
        }
        int end = status.indexOf('\n', line + 1);
        return Long.parseLong(status, status.lastIndexOf('\t', end) + 1, end, 10);
    }

    /** A file of {@code /proc} or {@code /sys}, or null. */
    public static @Nullable String read(String file) {
        if (!OperatingSystem.mayHaveProc()) {
            return null;
        }
        // One large read: the text of a file under /proc may differ from one read to the next.
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(8192), StandardCharsets.UTF_8);
        } catch (IOException | SecurityException e) {
            return null;
        }
    }
}
