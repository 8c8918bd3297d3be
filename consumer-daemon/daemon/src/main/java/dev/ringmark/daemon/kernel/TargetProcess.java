package dev.ringmark.daemon.kernel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A service as this process's {@code /proc} shows it. All ids are those of this process's PID namespace, as in perf
 * records, unless they are called inner.
 *
 * @param isNested whether it has a PID namespace of its own, and so knows its threads by other ids
 */
record TargetProcess(int pid, boolean isNested) {
    private static final Path PROC = Path.of("/proc");

    /**
     * Null if it has ended.
     *
     * @param identity its own pid, its start and its namespace, as in an instance's info
     */
    static @Nullable TargetProcess find(String identity) throws IOException {
        String[] parts = identity.split(" ", -1);
        if (parts.length != 3 || !parts[0].matches("\\d{1,9}")) {
            throw new IOException("the kernel's events need Linux, with /proc mounted for the service");
        } else if (ProcFiles.wordsAfter("NSpid:", ProcFiles.SELF.resolve("status"))
                        .size()
                > 1) {
            throw new IOException("/proc belongs to another PID namespace than the consumer; mount its own");
        }
        int innerPid = Integer.parseInt(parts[0]);
        if (parts[2].equals(namespaceOf(ProcFiles.SELF))) {
            TargetProcess process = new TargetProcess(innerPid, false);
            return process.hasThread(innerPid) && process.startedAt(parts[1]) ? process : null;
        }
        for (int pid : numbersIn(PROC)) {
            TargetProcess process = new TargetProcess(pid, true);
            if (parts[2].equals(namespaceOf(process.directory())) && process.innerId(pid) == innerPid) {
                return process;
            }
        }
        throw new IOException("it has ended, or is in a PID namespace that the consumer cannot see; let them share one"
                + " (shareProcessNamespace, or --pid=container:NAME), or run the consumer on the host");
    }

    /** What its monotonic clock is ahead of the kernel's, which is 0 outside a time namespace. */
    long clockOffsetNs() {
        return clockOffsetOf(directory());
    }

    static long clockOffsetOf(Path process) {
        List<String> offset = ProcFiles.wordsAfter("monotonic", process.resolve("timens_offsets"));
        return offset.size() < 2
                ? 0
                : TimeUnit.SECONDS.toNanos(ProcFiles.parse(offset.get(0), 0)) + ProcFiles.parse(offset.get(1), 0);
    }

    List<Integer> threads() {
        return numbersIn(directory().resolve("task"));
    }

    boolean hasThread(int thread) {
        return Files.exists(directoryOf(thread));
    }

    /** The id by which the service knows the thread, or 0 if the thread has ended. */
    int innerId(int thread) {
        List<String> ids = ProcFiles.wordsAfter("NSpid:", directoryOf(thread).resolve("status"));
        return ids.isEmpty() ? 0 : (int) ProcFiles.parse(ids.get(ids.size() - 1), 0);
    }

    /** The first 15 bytes of the name that the JVM gave it; empty if it has ended. */
    String nameOf(int thread) {
        return ProcFiles.text(directoryOf(thread).resolve("comm"));
    }

    /** How long the thread has waited for a CPU in all, or -1 if it has ended or the kernel does not count that. */
    long runQueueNs(int thread) {
        String[] counts =
                ProcFiles.text(directoryOf(thread).resolve("schedstat")).split(" ", -1);
        return counts.length < 3 ? -1 : ProcFiles.parse(counts[1], -1);
    }

    /** Tells it from a later process with its id. A time namespace shifts the start that the process itself sees. */
    private boolean startedAt(String ticks) {
        String stat = ProcFiles.text(directory().resolve("stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return (fields.length > 19 && fields[19].equals(ticks))
                || !ProcFiles.text(directory().resolve("timens_offsets"))
                        .equals(ProcFiles.text(ProcFiles.SELF.resolve("timens_offsets")));
    }

    private Path directory() {
        return PROC.resolve(Integer.toString(pid));
    }

    private Path directoryOf(int thread) {
        return directory().resolve("task/" + thread);
    }

    private static String namespaceOf(Path process) {
        try {
            return Files.readSymbolicLink(process.resolve("ns/pid")).toString();
        } catch (IOException goneOrAnotherUsers) {
            return "";
        }
    }

    private static List<Integer> numbersIn(Path directory) {
        List<Integer> numbers = new ArrayList<>();
        String[] names = directory.toFile().list();
        for (String name : names == null ? new String[0] : names) {
            if (Character.isDigit(name.charAt(0))) {
                numbers.add(Integer.parseInt(name));
            }
        }
        return numbers;
    }
}
