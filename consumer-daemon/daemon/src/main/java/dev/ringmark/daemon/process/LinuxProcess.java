package dev.ringmark.daemon.services;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code /proc} says about another process. */
final class LinuxProcess {
    static final String RESIDENT_ADVICE = "start it with -javaagent instead";

    private static final Path SELF = Path.of("/proc/self");
    private static final int SIGQUIT = 3;

    private final long pid;
    private final Path directory;

    private LinuxProcess(long pid) {
        this.pid = pid;
        directory = SELF.resolveSibling(Long.toString(pid));
    }

    /** Null on other systems. */
    static @Nullable LinuxProcess of(long pid) {
        return Files.exists(SELF.resolve("status")) ? new LinuxProcess(pid) : null;
    }

    @Nullable
    String obstacleToAttaching() {
        try {
            String status = read(directory.resolve("status"));
            String user = effectiveUser(status);
            String caught = value(status, "SigCgt");
            if (!user.equals(effectiveUser(read(SELF.resolve("status"))))) {
                return "it belongs to the user with id " + user + "; run this command as that user";
            } else if (!value(status, "Tgid").equals(Long.toString(pid))) {
                return "it is a thread of process " + value(status, "Tgid");
            } else if (!hasJvm()) {
                return "it is not a JVM";
            } else if (!Files.readSymbolicLink(directory.resolve("ns/pid"))
                    .equals(Files.readSymbolicLink(SELF.resolve("ns/pid")))) {
                return "it is in a container; run this command there";
            } else if (value(status, "State").matches("[Tt].*")) {
                return "it is suspended";
            } else if (Files.exists(directory.resolve("root/tmp/.java_pid" + pid))) {
                return null;
            } else if (refusesAttaching()) {
                return "it runs with -XX:+DisableAttachMechanism; " + RESIDENT_ADVICE;
            } else if ((Long.parseUnsignedLong(caught, 16) & (1L << (SIGQUIT - 1))) == 0) {
                return "it is still starting, or does not listen for tools";
            }
            return null;
        } catch (IOException | NumberFormatException e) {
            return Files.exists(directory) ? "it cannot be inspected: " + e.getMessage() : "it has ended";
        }
    }

    /** Throws unless the process sees the same file at that path. */
    void checkSees(Path file) throws IOException {
        Path theirs = Path.of(directory + "/root" + file.toRealPath());
        if (!Files.exists(theirs) || !Files.isSameFile(theirs, file)) {
            throw new IOException("it has file systems of its own, and does not see " + file
                    + "; share that path with it, or run this command among its mounts");
        }
    }

    /** An environment variable, as it was when the process started. */
    @Nullable
    String variable(String name) throws IOException {
        for (String entry : read(directory.resolve("environ")).split("\0", -1)) {
            if (entry.startsWith(name + "=")) {
                return entry.substring(name.length() + 1);
            }
        }
        return null;
    }

    /** The JDK's version if it is a JVM that allows an agent and has never had one, and otherwise 0. */
    int jdkWithoutAgent() {
        try {
            String mappings = read(directory.resolve("maps"));
            Matcher home = Pattern.compile("(?m) (/.*)/lib/\\w+/libjvm\\.so").matcher(mappings);
            boolean forbids =
                    String.valueOf(variable("RINGMARK_ENABLED")).strip().matches(TargetJvm.OFF);
            if (forbids || mappings.contains("/libinstrument.so") || !home.find()) {
                return 0;
            }
            Matcher version = Pattern.compile("JAVA_VERSION=\"(\\d{1,4})")
                    .matcher(read(Path.of(directory + "/root" + home.group(1), "release")));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException | InvalidPathException unknown) {
            return 0;
        }
    }

    private boolean hasJvm() throws IOException {
        try (Stream<String> mappings = Files.lines(directory.resolve("maps"), StandardCharsets.ISO_8859_1)) {
            return mappings.anyMatch(mapping -> mapping.contains("/libjvm.so"));
        }
    }

    /** Such a JVM answers the attach signal with a thread dump on its output. */
    private boolean refusesAttaching() throws IOException {
        return (read(directory.resolve("cmdline")) + read(directory.resolve("environ")))
                .contains("-XX:+DisableAttachMechanism");
    }

    private static String effectiveUser(String status) throws IOException {
        return value(status, "Uid").split("\\s+", -1)[1];
    }

    private static String value(String status, String key) throws IOException {
        Matcher line = Pattern.compile("(?m)^" + key + ":\\s*(.*)$").matcher(status);
        if (!line.find()) {
            throw new IOException("its status has no " + key);
        }
        return line.group(1);
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1);
    }
}
