package dev.ringmark.daemon.services;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.ringmark.options.AgentOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.rundir.InstanceInfo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A running process that the agent is to be loaded into. */
public final class TargetJvm {
    static final String OFF = "(?i)false|0|no|off";

    private static final int LEAST_JDK = 17;

    /** The attach protocol's limit before JDK 25. */
    private static final int MAX_ARGUMENT_BYTES = 1024;

    private static final String FORBIDDEN = "it runs with RINGMARK_ENABLED=false";

    private final ProcessHandle process;

    public TargetJvm(ProcessHandle process) {
        this.process = process;
    }

    /** Empty if it has ended, or has its id in another namespace. */
    public static Optional<TargetJvm> withIdentity(String identity) {
        String pid = identity.split(" ", 2)[0];
        return (pid.matches("\\d{1,18}") ? ProcessHandle.of(Long.parseLong(pid)) : Optional.<ProcessHandle>empty())
                .map(TargetJvm::new)
                .filter(jvm -> jvm.identity().equals(identity));
    }

    /** As in {@link InstanceInfo#process}. */
    public String identity() {
        return Platform.processIdentity(process);
    }

    /** Why it must not be attached to, or null. Attaching begins with a signal that would kill most other programs. */
    public @Nullable String obstacle() {
        if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
            return "this Java runtime lacks the module jdk.attach; run ringmark on a full JDK";
        }
        LinuxProcess linux = LinuxProcess.of(process.pid());
        if (linux != null) {
            return linux.obstacleToAttaching();
        }
        return Attaching.isListed(process.pid()) ? null : "it is not a JVM of this user";
    }

    /** A warning of how attaching will slow it down, or null if the effect is small. */
    public @Nullable String slowdown() {
        LinuxProcess linux = LinuxProcess.of(process.pid());
        int jdk = linux == null || obstacle() != null ? 0 : linux.jdkWithoutAgent();
        return jdk >= LEAST_JDK && AgentOptions.attachingDiscardsCode(jdk)
                ? "process " + process.pid() + " runs JDK " + jdk
                        + ", which discards all compiled code when it is first"
                        + " instrumented: a busy service may fall to a tenth of its speed, and take half a minute to recover;"
                        + " to avoid that, start it with -javaagent:$(ringmark classpath --agent)"
                : null;
    }

    /** Returns once the agent is in the run directory, where it waits for that request. */
    public void load(Path jar, Path runDirectory, String requestId) throws IOException {
        String arguments = String.join("\n", jar.toString(), runDirectory.toString(), requestId);
        try {
            String obstacle = obstacle();
            if (obstacle != null) {
                throw new IOException(obstacle);
            } else if ((jar + "=" + arguments).getBytes(StandardCharsets.UTF_8).length >= MAX_ARGUMENT_BYTES) {
                throw new IOException("the paths " + jar + " and " + runDirectory + " are too long to pass to a JVM");
            }
            LinuxProcess linux = LinuxProcess.of(process.pid());
            if (linux != null) {
                linux.checkSees(jar);
                linux.checkSees(runDirectory);
            }
            Attaching.load(process.pid(), jar, arguments, linux == null ? null : linux.variable("RINGMARK_ENABLED"));
        } catch (IOException e) {
            throw new IOException("cannot attach to process " + process.pid() + ": " + e.getMessage(), e);
        }
    }

    /** A separate class, so that only attaching needs the {@code jdk.attach} module. */
    private static final class Attaching {
        static boolean isListed(long pid) {
            return VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(Long.toString(pid)));
        }

        static void load(long pid, Path jar, String arguments, @Nullable String enabledVariable) throws IOException {
            try {
                VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
                try {
                    check(jvm.getSystemProperties(), enabledVariable);
                    jvm.loadAgent(jar.toString(), arguments);
                } finally {
                    jvm.detach();
                }
            } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
                throw new IOException(String.valueOf(e.getMessage()).strip() + "; " + LinuxProcess.RESIDENT_ADVICE, e);
            }
        }

        /** The agent checks both too, but a JVM that would reject it should not be made to load it. */
        private static void check(Properties properties, @Nullable String enabledVariable) throws IOException {
            String version = properties.getProperty("java.specification.version", "");
            String enabled = properties.getProperty("ringmark.enabled", "").strip();
            enabled = enabled.isEmpty() && enabledVariable != null ? enabledVariable.strip() : enabled;
            if (enabled.matches(OFF)) {
                throw new IOException(FORBIDDEN);
            } else if (!version.matches("\\d{1,4}") || Integer.parseInt(version) < LEAST_JDK) {
                throw new IOException("it runs on Java " + version + ", and the agent needs " + LEAST_JDK);
            }
        }
    }
}
