package dev.ringmark.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Services and commands as processes that share a run directory of their own. Closing it ends them. */
final class Deployment implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    private final Path runDirectory;
    private final List<Process> processes = new ArrayList<>();

    Deployment(boolean ringsOnDisk) throws IOException {
        runDirectory = Files.createTempDirectory(ringsOnDisk ? scratch.path() : Path.of("/dev/shm"), "ringmark-bench");
    }

    Path output() {
        return scratch.path().resolve("traces");
    }

    /** The words are JVM options, then the main class and its arguments. */
    Process java(String... words) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return start(List.of(java, "-cp", System.getProperty("java.class.path")), words);
    }

    /** Through the launcher, which has the daemon's JVM options. */
    Process ringmark(String... arguments) throws IOException {
        return start(List.of(System.getProperty("bench.launcher")), arguments);
    }

    Process program(String... words) throws IOException {
        return start(List.of(), words);
    }

    /** Runs a command to its end, and returns its output. */
    String run(String... arguments) throws IOException, InterruptedException {
        return outputOf(ringmark(arguments));
    }

    Process startDaemon() throws IOException {
        Process daemon = ringmark("daemon");
        String line = daemon.inputReader().readLine();
        if (line == null || !line.contains("ready")) {
            throw new IOException("the daemon said: " + line);
        }
        return daemon;
    }

    /** Both of its streams. */
    static String outputOf(Process process) throws IOException, InterruptedException {
        String output = process.inputReader().lines().collect(Collectors.joining("\n"));
        if (process.waitFor() != 0) {
            throw new IOException("a process ended with status " + process.exitValue() + ": " + output);
        }
        return output;
    }

    @Override
    public void close() throws IOException {
        processes.forEach(Process::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
        new Scratch(runDirectory).close();
        scratch.close();
    }

    private Process start(List<String> program, String... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(program.stream(), Stream.of(words)).toList());
        builder.environment()
                .putAll(Map.of("RINGMARK_DIR", runDirectory.toString(), "JAVA_HOME", System.getProperty("java.home")));
        Process process = builder.redirectErrorStream(true).start();
        processes.add(process);
        return process;
    }
}
