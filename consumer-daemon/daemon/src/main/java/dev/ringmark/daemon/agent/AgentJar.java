package dev.ringmark.daemon.agent;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The agent as it is installed beside the tools. */
public final class AgentJar {
    private static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";
    private static final Pattern GIVEN = Pattern.compile("-javaagent:[^=]*ringmark-agent[^/=]*\\.jar");

    private AgentJar() {}

    public static Path locate() throws IOException {
        try {
            Path tools = Path.of(AgentJar.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path jar = tools.resolveSibling("../agent/ringmark-agent.jar").normalize();
            if (!Files.isRegularFile(jar)) {
                throw new IOException(jar + " is missing; build it with: mvn package");
            } else if (jar.toString().contains("=")) {
                throw new IOException("a JVM cannot load " + jar + ", because of the = in its path; move Ringmark");
            }
            return jar;
        } catch (URISyntaxException e) {
            throw new IOException("cannot tell where Ringmark is installed: " + e.getMessage(), e);
        }
    }

    /**
     * Adds the agent as an argument if the program is {@code java} itself. Otherwise it uses JAVA_TOOL_OPTIONS, which
     * every JVM announces on standard error.
     */
    public static void addTo(ProcessBuilder program, Consumer<String> problems) throws IOException {
        List<String> command = new ArrayList<>(program.command());
        String options = program.environment().getOrDefault(TOOL_OPTIONS, "");
        if (GIVEN.matcher(options).find()
                || command.stream().anyMatch(word -> GIVEN.matcher(word).lookingAt())) {
            return;
        }
        Path home = runtimeOf(program);
        if (home != null
                && Files.exists(home.resolve("lib/libjava.so"))
                && !Files.exists(home.resolve("lib/libinstrument.so"))) {
            problems.accept("methods and JVM events are not recorded: the Java runtime in " + home
                    + " lacks the module java.instrument; add that with jlink");
            return;
        }
        String option = "-javaagent:" + locate();
        if (command.get(0).matches("(.*[/\\\\])?java(\\.exe)?")) {
            command.add(1, option);
            program.command(command);
        } else {
            program.environment().put(TOOL_OPTIONS, (options + " " + quoted(option)).strip());
        }
    }

    /** The Java runtime that contains the program, or else the one that a script would most likely run. */
    private static @Nullable Path runtimeOf(ProcessBuilder program) throws IOException {
        Path named = executable(program.command().get(0), program);
        Path beside = named == null ? null : named.toRealPath().resolveSibling("java");
        // A java symlink in a shared directory says nothing about the other programs there.
        String javaHome = program.environment().getOrDefault("JAVA_HOME", "");
        for (Path java : Arrays.asList(
                beside != null && Files.isSymbolicLink(beside) ? null : beside,
                javaHome.isEmpty() ? null : Path.of(javaHome, "bin", "java"),
                executable("java", program))) {
            if (java != null && Files.isExecutable(java)) {
                return java.toRealPath().resolveSibling("..").normalize();
            }
        }
        return null;
    }

    private static @Nullable Path executable(String name, ProcessBuilder program) {
        String directories = name.contains("/") ? "" : program.environment().getOrDefault("PATH", "");
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(directories)
                .map(directory -> Path.of(directory).resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElse(null);
    }

    /** The JVM joins quoted parts as a shell does, and knows no other escape. */
    private static String quoted(String option) {
        return option.matches("[^\\s'\"]*") ? option : "'" + option.replace("'", "'\"'\"'") + "'";
    }
}
