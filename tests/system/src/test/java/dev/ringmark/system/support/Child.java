package dev.ringmark.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A running process. Its output goes to files, so that it never waits for the test to read. */
public final class Child {
    private final Process process;
    private final Path directory;
    private final Path out;
    private final Path err;
    private final Set<ProcessHandle> family = new HashSet<>();

    /** A program that waits in {@link Program#pause}. */
    public record Pause(Path file, ProcessHandle process) {
        public void resume() throws IOException {
            Files.delete(file);
        }
    }

    Child(ProcessBuilder builder, Path logs) throws IOException {
        directory = builder.directory().toPath();
        out = Files.createTempFile(logs, "out", null);
        err = Files.createTempFile(logs, "err", null);
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    public long pid() {
        return process.pid();
    }

    /** Writes all of its input. */
    public Child input(String text) throws IOException {
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
        return this;
    }

    public Pause awaitPause(String name) throws IOException {
        Path file = directory.resolve(name + Program.PAUSE_SUFFIX);
        Patience.await("the pause " + name).until(() -> Files.exists(file) || !process.isAlive());
        assertThat(file)
                .as("the pause of a program that said: %s", Files.readString(err))
                .exists();
        // Noted now, because a test may go on to kill their parent.
        process.descendants().forEach(family::add);
        return new Pause(
                file, ProcessHandle.of(Long.parseLong(Files.readString(file))).orElseThrow());
    }

    public void awaitOutput(String text) {
        Patience.await("the output " + text).until(() -> output().contains(text));
    }

    /** What it has written so far, which may end in the middle of a character. */
    public String output() throws IOException {
        return new String(Files.readAllBytes(out), UTF_8);
    }

    public void awaitMessage(String text) {
        Patience.await("the message " + text)
                .untilAsserted(() -> assertThat(Files.readString(err)).contains(text));
    }

    public String messages() throws IOException {
        return Files.readString(err);
    }

    public void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid()).start();
        assertThat(kill.waitFor()).as("the status of kill -s %s", name).isZero();
    }

    /** Returns once all its threads have stopped, which on a busy machine is long after the signal. */
    public void suspend() throws IOException, InterruptedException {
        signal("STOP");
        Patience.await("all threads to stop").ignoreExceptions().until(() -> {
            for (Path thread : threads()) {
                if (!Files.readAllLines(thread.resolve("status")).contains("State:\tT (stopped)")) {
                    return false;
                }
            }
            return true;
        });
    }

    /** Their directories in {@code /proc}. */
    public List<Path> threads() throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid() + "/task"))) {
            return threads.toList();
        }
    }

    public Exit awaitExit() throws IOException, InterruptedException {
        boolean ended = process.waitFor(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
        assertThat(ended)
                .as("the end of a process that said: %s", Files.readString(err))
                .isTrue();
        return new Exit(process.exitValue(), out, Files.readAllLines(err));
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Ends it and the processes that it started. */
    void kill() {
        if (process.isAlive()) {
            process.descendants().forEach(family::add);
        }
        family.forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
