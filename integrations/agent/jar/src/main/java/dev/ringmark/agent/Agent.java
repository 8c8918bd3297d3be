package dev.ringmark.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry point. A JVM keeps this class from the first jar that it was given, so it only starts the runtime
 * of the jar named in its arguments, in a class loader that can be garbage-collected afterwards.
 */
public final class Agent {
    private static final int LEAST_JDK = 17;

    private static boolean isResident;

    private Agent() {}

    public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
        // The option may be both on the command line and in JAVA_TOOL_OPTIONS.
        if (!isResident) {
            isResident = true;
            start(null, "startResident", arguments == null ? "" : arguments, instrumentation);
        }
    }

    /** The arguments are from {@code ringmark}: the jar's path on the first line, and then what its runtime reads */
    public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
        String[] lines = String.valueOf(arguments).split("\n", 2);
        if (lines.length == 2) {
            start(new File(lines[0]), "startAttached", lines[1], instrumentation);
        } else {
            say("to attach the agent, use: ringmark record --pid PID --method SELECTOR");
        }
    }

    /** Catches everything, since an exception here would abort the JVM. */
    private static void start(@Nullable File jar, String entry, String arguments, Instrumentation instrumentation) {
        try {
            String version = System.getProperty("java.specification.version");
            if (version.startsWith("1.") || Integer.parseInt(version) < LEAST_JDK) {
                say("this JVM is not recorded: it runs Java " + version + ", and the agent needs " + LEAST_JDK);
                return;
            }
            new NestedLoader(jar == null ? ownJar() : jar)
                    .loadClass("dev.ringmark.agent.runtime.AgentMain")
                    .getMethod(entry, String.class, Instrumentation.class)
                    .invoke(null, arguments, instrumentation);
        } catch (InvocationTargetException e) {
            say("the agent did not start: " + e.getCause());
        } catch (Exception | LinkageError | VirtualMachineError e) {
            say("the agent did not start: " + e);
        }
    }

    private static File ownJar() throws URISyntaxException {
        return new File(
                Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private static void say(String message) {
        System.err.println("ringmark: " + message);
    }
}
