package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Starts daemons in a sandbox, and asks about their recordings. */
public record DaemonRig(Sandbox sandbox) {
    static final String READY = "daemon ready in ";
    private static final String CONFIG = "daemon.conf";

    /** Writes the config file. Its relative outputs lie in the sandbox. */
    public void configure(String... lines) throws IOException {
        Files.write(sandbox.directory().resolve(CONFIG), List.of(lines));
    }

    Command daemon(Object... options) {
        List<Object> words = new ArrayList<>(List.of("daemon", "--config", CONFIG));
        words.addAll(List.of(options));
        return sandbox.ringmark(words.toArray());
    }

    /** Returns when it is ready. It gives services no grace, which keeps tests short. */
    public Child start() throws IOException {
        return start(daemon("--grace", "0"));
    }

    public Child start(Command daemon) throws IOException {
        Child child = daemon.start();
        child.awaitMessage(READY);
        return child;
    }

    /** Returns its log. */
    List<String> stop(Child daemon) throws IOException, InterruptedException {
        daemon.signal("TERM");
        return daemon.awaitExit().assertStatus(0).errors();
    }

    static void kill(Child child) throws IOException, InterruptedException {
        child.signal("KILL");
        child.awaitExit().assertStatus(137);
    }

    JsonNode status() throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(sandbox.tool("status", "--format", "json")
                        .run()
                        .assertSilent()
                        .output());
    }

    /** A missing node if there is none of that name. */
    static JsonNode recording(JsonNode status, String name) {
        return status.required("recordings")
                .valueStream()
                .filter(recording -> recording.required("name").asText().equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    static List<String> states(JsonNode recording) {
        return recording.required("processes").findValuesAsText("state");
    }

    /** The ring files that the run directory holds. */
    List<Path> rings() {
        return find(sandbox.runDirectory(), "rings");
    }

    void awaitFinishedTraces(Path output, int count) {
        Patience.await(count + " finished traces")
                .until(() -> find(output, "summary.txt").size() == count);
    }

    void awaitNoRings() {
        Patience.await("the end of all rings").until(() -> rings().isEmpty());
    }

    /** Files with that name, in a tree that may be changing. */
    public static List<Path> find(Path root, String name) {
        List<Path> found = new ArrayList<>();
        for (File entry : Objects.requireNonNullElse(root.toFile().listFiles(), new File[0])) {
            if (entry.getName().equals(name)) {
                found.add(entry.toPath());
            } else if (!entry.getName().startsWith(".")) {
                found.addAll(find(entry.toPath(), name));
            }
        }
        return found;
    }

    /** Checks that each process's events in the output directory count up from 0, and returns how many each has. */
    Map<Long, Long> countInOrder() throws IOException, InterruptedException {
        Map<Long, Long> counts = new HashMap<>();
        sandbox.forEachEvent(
                event -> assertThat(event.number("n")).isEqualTo(counts.merge(event.pid(), 1L, Long::sum) - 1));
        assertThat(sandbox.count())
                .isEqualTo(Totals.lossless(
                        counts.values().stream().mapToLong(Long::longValue).sum()));
        return counts;
    }
}
