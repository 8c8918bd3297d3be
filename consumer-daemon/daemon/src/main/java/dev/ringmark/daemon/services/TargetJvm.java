package dev.ringmark.daemon.services;

import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.options.AgentOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A running process that the agent is to be loaded into. */
public final class TargetJvm {
    static final String RESIDENT_ADVICE = "start it with -javaagent instead";
    static final String FORBIDDEN = "it runs with RINGMARK_ENABLED=false";

    private static final String OFF = "(?i)false|0|no|off";
    private static final int LEAST_JDK = 17;

    /** The agent defines it before its first probe. */
    private static final String PROBE_CLASS = "java.lang.RingmarkProbe1";

    /** The attach protocol's limit before JDK 25. */
    private static final int MAX_ARGUMENT_BYTES = 1024;

    private final ProcessHandle process;

    public TargetJvm(ProcessHandle process) {
        this.process = process;
    }

    /** Empty if it has ended, or is in a pid namespace that is not visible from here. */
    public static Optional<TargetJvm> withIdentity(String identity) throws IOException {
        String innerPid = identity.split(" ", 2)[0];
        return LinuxProcess.withIdentity(identity)
                .map(LinuxProcess::pid)
                .or(() -> Optional.of(innerPid)
                        .filter(id -> id.matches("\\d{1,18}"))
                        .map(Long::valueOf))
                .flatMap(ProcessHandle::of)
                .map(TargetJvm::new)
                .filter(jvm -> jvm.identity().equals(identity));
    }

    public long pid() {
        return process.pid();
    }

    /** As in {@link InstanceInfo#process}. */
    public String identity() {
        LinuxProcess linux = LinuxProcess.of(pid());
        try {
            return linux == null ? Platform.processIdentity(process) : linux.identity();
        } catch (IOException endedOrHidden) {
            return Platform.processIdentity(process);
        }
    }

    /** Why it must not be attached to, or null. Attaching begins with a signal that would kill most other programs. */
    public @Nullable String obstacle() {
        try {
            return obstacle(inspect());
        } catch (IOException e) {
            return PrivateFiles.describe(e);
        }
    }

    /** A warning of how attaching will slow it down, or null if the effect is small. */
    public @Nullable String slowdown() {
        try {
            LinuxJvm jvm = inspect();
            int jdk = jvm == null || obstacle(jvm) != null ? 0 : jvm.feature();
            return jvm != null && jdk >= LEAST_JDK && AgentOptions.attachingDiscardsCode(jdk) && !wasInstrumented(jvm)
                    ? "process " + pid() + " runs JDK " + jdk + ", which discards all compiled code when it is first"
                            + " instrumented: a busy service may fall to a tenth of its speed, and take half a minute to recover;"
                            + " to avoid that, start it with -javaagent:$(ringmark classpath --agent)"
                    : null;
        } catch (IOException reportedOnAttaching) {
            return null;
        }
    }

    /** An agent that has only listed methods does not count. The JVM gets no signal. */
    private static boolean wasInstrumented(LinuxJvm jvm) throws IOException {
        if (!jvm.hasLoaded("libinstrument\\.so")) {
            return false;
        }
        return jvm.process().threadNames().contains("JFR Recorder Th")
                || jvm.startedWithAgent()
                || !AttachSocket.knowsToLack(jvm, PROBE_CLASS);
    }

    /**
     * Returns once the agent's entry point has.
     *
     * @param run through which the agent answers
     * @param arguments the lines that the agent's runtime reads
     */
    public void load(Path jar, RunDirectory run, String... arguments) throws IOException {
        try {
            LinuxJvm jvm = inspect();
            String obstacle = obstacle(jvm);
            if (obstacle != null) {
                throw new IOException(obstacle);
            } else if (jvm != null && !RunDirectories.isUsableBy(jvm, run)) {
                throw new IOException("it has another user or file system, and cannot use " + run.path()
                        + "; 'ringmark record --pid' reaches it");
            }
            try (VisibleJar visible = VisibleJar.provide(jar, jvm, run)) {
                load(jvm, visible.path(), visible.path() + "\n" + String.join("\n", arguments));
            }
        } catch (IOException e) {
            throw new IOException("cannot attach to process " + pid() + ": " + PrivateFiles.describe(e), e);
        }
    }

    private void load(@Nullable LinuxJvm jvm, String jar, String arguments) throws IOException {
        if ((jar + "=" + arguments).getBytes(StandardCharsets.UTF_8).length >= MAX_ARGUMENT_BYTES) {
            throw new IOException("a JVM takes at most " + MAX_ARGUMENT_BYTES + " bytes for an agent, and this is"
                    + " longer: " + jar + "=" + arguments.replace('\n', ' '));
        }
        try (AttachConnection connection = jvm == null ? new JdkAttachConnection(pid()) : AttachSocket.open(jvm)) {
            // The agent checks both too, but a JVM that would reject it should not be made to load it.
            Properties properties = connection.systemProperties();
            String version = properties.getProperty("java.specification.version", "");
            if (properties.getProperty("ringmark.enabled", "").strip().matches(OFF)) {
                throw new IOException(FORBIDDEN);
            } else if (!version.matches("\\d{1,4}") || Integer.parseInt(version) < LEAST_JDK) {
                throw new IOException(tooOld(version));
            }
            connection.loadAgent(jar, arguments);
        }
    }

    /** Null without {@code /proc}. */
    private @Nullable LinuxJvm inspect() throws IOException {
        LinuxProcess linux = LinuxProcess.of(pid());
        return linux == null ? null : LinuxJvm.of(linux);
    }

    private @Nullable String obstacle(@Nullable LinuxJvm jvm) throws IOException {
        if (jvm != null) {
            return obstacleIn(jvm);
        } else if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
            return "this Java runtime lacks the module jdk.attach; run ringmark on a full JDK";
        }
        return JdkAttachConnection.isListed(pid()) ? null : "it is not a JVM of this user";
    }

    static @Nullable String obstacleIn(LinuxJvm jvm) throws IOException {
        if (jvm.setting("RINGMARK_ENABLED").matches(OFF)) {
            return FORBIDDEN;
        } else if (jvm.feature() > 0 && jvm.feature() < LEAST_JDK) {
            return tooOld(jvm.version());
        } else if (jvm.lacksLibrary("libinstrument.so")) {
            return "its Java runtime lacks the module java.instrument; add that with jlink";
        }
        return AttachSocket.obstacle(jvm);
    }

    private static String tooOld(String version) {
        return "it runs on Java " + version + ", and the agent needs " + LEAST_JDK;
    }
}
