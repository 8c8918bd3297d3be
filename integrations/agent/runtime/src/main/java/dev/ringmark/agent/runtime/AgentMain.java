package dev.ringmark.agent.runtime;

import dev.ringmark.agent.jvm.JvmSources;
import dev.ringmark.agent.jvm.ThrottleSources;
import dev.ringmark.agent.methods.MethodListing;
import dev.ringmark.agent.methods.MethodSources;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.options.AgentOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.Instance;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.rundir.InstanceInfo;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Called by name from the entry class, which may be that of another release: these two signatures never change. */
public final class AgentMain {
    private AgentMain() {}

    /** The arguments are what follows the jar in {@code -javaagent} */
    public static void startResident(String arguments, Instrumentation instrumentation) {
        try {
            start(AgentArguments.toProperties(arguments), InstanceInfo.RESIDENT, instrumentation);
        } catch (IllegalArgumentException e) {
            refuse(e);
        }
    }

    /**
     * The arguments are lines: the run directory and the id of the request to answer, or else {@code list}, the file to
     * answer in and selectors.
     */
    public static void startAttached(String arguments, Instrumentation instrumentation) throws IOException {
        String[] lines = arguments.split("\n", 3);
        if (lines.length == 3 && lines[0].equals("list")) {
            PrivateFiles.replace(
                    Platform.storedPath(lines[1]),
                    MethodListing.of(MethodSelector.parseAll(lines[2]), instrumentation));
            return;
        }
        int end = arguments.lastIndexOf('\n');
        try {
            start(Map.of("ringmark.dir", arguments.substring(0, end)), arguments.substring(end + 1), instrumentation);
        } catch (IllegalArgumentException e) {
            refuse(e);
        }
    }

    private static void start(Map<String, String> settings, String role, Instrumentation instrumentation) {
        Properties properties = new Properties(System.getProperties());
        properties.putAll(settings);
        boolean discardsCode = !role.equals(InstanceInfo.RESIDENT)
                && AgentOptions.attachingDiscardsCode(Runtime.version().feature());
        AtomicLong setupNs = new AtomicLong();
        AtomicBoolean isServing = new AtomicBoolean();
        SourceFactory first = options -> {
            setupNs.set(System.nanoTime());
            return null;
        };
        PackageOpener opener = new PackageOpener(instrumentation);
        MethodSources methods = new MethodSources(instrumentation);
        SourceFactory last = options -> {
            // What is set up before the service's own code runs disturbs no request.
            boolean wasServing = isServing.get();
            BooleanSupplier disturbed = () -> (methods.takeHasRetransformed()
                            || options.agent().needsJfr()
                            || !options.agent().auto().isEmpty())
                    && wasServing;
            return options.agent().changesCode() ? new SetupCost(setupNs.get(), disturbed, discardsCode) : null;
        };
        // Probes come after JFR, so that they never see it start.
        Instance.startAgent(
                properties,
                role,
                List.of(first, new JvmSources(opener), new ThrottleSources(), methods, new AutoSources(opener), last));
        isServing.set(true);
    }

    private static void refuse(IllegalArgumentException wrongSetting) {
        System.err.println("ringmark: " + wrongSetting.getMessage() + "; the agent stays off");
    }
}
