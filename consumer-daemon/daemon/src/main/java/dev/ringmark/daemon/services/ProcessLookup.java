package dev.ringmark.daemon.services;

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

/** Finds a process by its process id or, since containers may share those, by an instance id. */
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
            Map<String, RunningService> processes = new LinkedHashMap<>();
            for (RunningService service : services.live()) {
                if (pid < 0
                        ? service.info().id().startsWith(written)
                        : service.info().pid() == pid) {
                    processes.putIfAbsent(service.info().process(), service);
                }
            }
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
            } else if (!mayStillAppear(Duration.ofNanos(System.nanoTime() - startNs))) {
                throw new IOException(obstacle != null ? whyNoAgent(obstacle) : whyUnknown(run, services));
            }
            LockSupport.parkNanos(POLL_PERIOD.toNanos());
        }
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
                .orElse("check that it has the output of 'ringmark classpath' on its class path, has defined an event,"
                        + " runs as this user with this " + RunDirectory.DIR_VARIABLE + " (" + run.path()
                        + "), and does not set RINGMARK_ENABLED=false; --method and --jvm work without Ringmark in it");
        return "process " + pid + " is not traceable; " + advice + others;
    }
}
