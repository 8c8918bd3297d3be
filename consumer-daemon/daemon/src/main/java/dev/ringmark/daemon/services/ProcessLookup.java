package dev.ringmark.daemon.services;

import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.InstanceInfo;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds a process by its id as seen from here, by the id that it sees itself or, since containers may share those, by an
 * instance id.
 */
public final class ProcessLookup {
    /** An instance appears shortly after its first definition, and its process may be invisible from here. */
    private static final Duration LEAST_WAIT = Duration.ofMillis(300);

    /** A younger process may not have defined its first event yet. */
    private static final Duration STARTUP = Duration.ofSeconds(5);

    private static final Duration POLL_PERIOD = Duration.ofMillis(10);

    private final String written;

    /** Negative if an instance was named. */
    private final long pid;

    private ProcessLookup(String written, long pid) {
        this.written = written;
        this.pid = pid;
    }

    /** Throws {@link IllegalArgumentException} if the text is neither kind of id. */
    public static ProcessLookup parse(String text) {
        String id = text.strip().toLowerCase(Locale.ROOT);
        if (!isId(id)) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is neither a process id nor an instance's id as 'ringmark ps' shows them");
        }
        return new ProcessLookup(id, isPid(id) ? Long.parseLong(id) : -1);
    }

    /** Whether it has the form of either kind. */
    public static boolean isId(String text) {
        return isPid(text) || text.matches("[0-9a-f]{4,8}|[0-9a-f]{8}-[0-9a-f-]{0,27}");
    }

    /**
     * Returns its {@link InstanceInfo#process}. If there is none or more than one, the exception says what to do.
     *
     * @param anyJvm whether one without Ringmark will do, since it is to get the agent
     */
    public String resolve(RunDirectory run, boolean anyJvm) throws IOException {
        long startNs = System.nanoTime();
        while (true) {
            RunningServices services = RunningServices.in(run);
            Map<String, RunningService> processes = matching(run, services);
            if (processes.size() == 1) {
                return processes.keySet().iterator().next();
            } else if (processes.size() > 1) {
                throw new IOException(written + " may mean " + processes.size()
                        + " processes; name one by its instance: "
                        + processes.values().stream().map(ProcessLookup::choice).collect(Collectors.joining(", ")));
            }
            TargetJvm jvm = anyJvm ? handle().map(TargetJvm::new).orElse(null) : null;
            String obstacle = jvm == null ? null : jvm.obstacle();
            if (jvm != null && obstacle == null) {
                return jvm.identity();
            } else if (TargetJvm.FORBIDDEN.equals(obstacle)
                    || !mayStillAppear(Duration.ofNanos(System.nanoTime() - startNs))) {
                throw new IOException(obstacle != null ? whyNoAgent(obstacle) : whyUnknown(run, services));
            }
            LockSupport.parkNanos(POLL_PERIOD.toNanos());
        }
    }

    /** The JVM with this id, or null if there is none, or the id means a service in that directory. */
    @Nullable
    LinuxJvm jvmOutside(RunDirectory run) throws IOException {
        LinuxProcess process = pid > 0 ? LinuxProcess.of(pid) : null;
        for (long startNs = System.nanoTime(); ; LockSupport.parkNanos(POLL_PERIOD.toNanos())) {
            if (process == null || !matching(run, RunningServices.in(run)).isEmpty()) {
                return null;
            }
            try {
                return LinuxJvm.of(process);
            } catch (IOException e) {
                // A process that has just started may be about to become a JVM.
                if (!process.exists() || !mayStillAppear(Duration.ofNanos(System.nanoTime() - startNs))) {
                    return null;
                }
            }
        }
    }

    /** One service for each process that the id may mean. */
    private Map<String, RunningService> matching(RunDirectory run, RunningServices services) {
        String identity =
                handle().map(process -> new TargetJvm(process).identity()).orElse("");
        Map<String, RunningService> processes = new LinkedHashMap<>();
        for (RunningService service : services.live()) {
            InstanceInfo info = service.info();
            if (!identity.isEmpty() && info.process().equals(identity)) {
                return Map.of(identity, service);
            } else if (pid < 0
                    ? info.id().startsWith(written)
                    : info.pid() == pid && !ProcessView.isForeign(run.path())) {
                processes.putIfAbsent(info.process(), service);
            }
        }
        return processes;
    }

    private static boolean isPid(String text) {
        return text.matches("[0-9]{1," + (RunningService.SHORT_ID_CHARS - 1) + "}");
    }

    private static String choice(RunningService service) {
        InstanceInfo info = service.info();
        return RunningService.shortId(info.id()) + " (" + info.service() + " on " + info.host() + ")";
    }

    private boolean mayStillAppear(Duration waited) {
        boolean young = handle().flatMap(process -> process.info().startInstant())
                .filter(started -> started.plus(STARTUP).isAfter(Instant.now()))
                .isPresent();
        return waited.compareTo(young ? STARTUP : LEAST_WAIT) < 0;
    }

    private Optional<ProcessHandle> handle() {
        return pid > 0 ? ProcessHandle.of(pid) : Optional.empty();
    }

    private String whyNoAgent(String obstacle) {
        return "cannot attach to process " + pid + ": " + obstacle
                + handle().stream()
                        .flatMap(ProcessHandle::descendants)
                        .filter(child -> new TargetJvm(child).obstacle() == null)
                        .findFirst()
                        .map(child -> "; it has started process " + child.pid() + ", which can be traced")
                        .orElse("");
    }

    private String adviceWithout(RunDirectory run) {
        LinuxProcess process = LinuxProcess.of(pid);
        try {
            List<String> elsewhere =
                    process == null ? List.of() : LinuxJvm.of(process).runDirectories();
            if (!elsewhere.isEmpty()
                    && !ProcessView.isForeign(run.path())
                    && RunningServices.in(run).unreadable().isEmpty()) {
                return "it uses a run directory of its own, " + elsewhere.get(0)
                        + ", which only record, explain, list and snapshot reach from here";
            }
        } catch (IOException e) {
            return PrivateFiles.describe(e);
        }
        return "check that it has the output of 'ringmark classpath' on its class path, has defined an event, can use"
                + " the run directory " + run.path()
                + ", and does not set RINGMARK_ENABLED=false; --auto, --method and --jvm work without Ringmark in it";
    }

    private String whyUnknown(RunDirectory run, RunningServices services) {
        String others = services.unreadable().stream()
                .filter(other -> pid >= 0 || other.directory().id().startsWith(written))
                .map(other -> "; " + other.describe())
                .collect(Collectors.joining());
        Optional<ProcessHandle> process = handle();
        if (process.isEmpty()) {
            return "there is no traceable " + (pid < 0 ? "instance " : "process ") + written + " in " + run.path()
                    + "; 'ringmark ps' shows those that there are" + others;
        }
        List<Long> children =
                process.get().descendants().map(ProcessHandle::pid).toList();
        String advice = services.live().stream()
                .filter(service -> children.contains(service.info().pid()))
                .findFirst()
                .map(child -> "it has started " + child.describe() + ", which can be traced")
                .orElseGet(() -> adviceWithout(run));
        return "process " + pid + " is not traceable; " + advice + others;
    }
}
