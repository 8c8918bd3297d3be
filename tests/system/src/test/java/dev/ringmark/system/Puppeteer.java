package dev.ringmark.system;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A test's hold on a running {@link Puppet}. Each method returns once that has obeyed. */
record Puppeteer(Sandbox sandbox, String service, Child process) {
    static Puppeteer start(Sandbox sandbox, String service) throws IOException {
        return start(sandbox, service, command -> command);
    }

    /** Returns once it has defined its events. */
    static Puppeteer start(Sandbox sandbox, String service, UnaryOperator<Command> setUp) throws IOException {
        Command command = sandbox.java(Puppet.class, service).env("RINGMARK_SERVICE", service);
        Puppeteer puppet = new Puppeteer(sandbox, service, setUp.apply(command).start());
        puppet.tell("nothing");
        return puppet;
    }

    static JsonNode ps(Sandbox sandbox) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(sandbox.tool("ps", "--format", "json")
                        .run()
                        .assertStatus(0)
                        .output());
    }

    static void awaitAnyInstance(Sandbox sandbox) {
        Patience.await("an instance").until(() -> !ps(sandbox).get("instances").isEmpty());
    }

    long pid() {
        return process.pid();
    }

    /** Its directory in the sandbox's run directory, once it has one. */
    Path instance() {
        Path instances = sandbox.runDirectory().resolve("instances");
        return Patience.await("the instance of " + service)
                .ignoreExceptions()
                .until(() -> findInstance(instances), Objects::nonNull);
    }

    /** Marks {@code shop:order} with each {@code n} from the first up to, but not including, the second. */
    void mark(long from, long to) throws IOException {
        tell("mark " + from + " " + to);
    }

    /** Those of {@code order}, {@code query} and {@code checkout} that are. */
    String enabled() throws IOException {
        return tell("nothing");
    }

    /** Returns what is {@link #enabled} afterwards. */
    String tell(String order) throws IOException {
        Path file = send(order);
        Patience.await(service + " obeying " + order).until(() -> !Files.exists(file));
        return Files.readString(sandbox.directory().resolve(service + Puppet.REPLY_SUFFIX))
                .strip();
    }

    Exit exit() throws IOException, InterruptedException {
        Path order = send("exit");
        Exit exit = process.awaitExit();
        Files.delete(order);
        return exit;
    }

    void kill() throws IOException, InterruptedException {
        process.signal("KILL");
        process.awaitExit();
    }

    private Path send(String order) throws IOException {
        Path draft = Files.writeString(sandbox.directory().resolve(service + ".draft"), order);
        return Files.move(draft, draft.resolveSibling(service + Puppet.ORDER_SUFFIX), ATOMIC_MOVE);
    }

    private Path findInstance(Path instances) throws IOException {
        try (Stream<Path> all = Files.list(instances)) {
            for (Path instance : all.toList()) {
                if (!instance.getFileName().toString().startsWith(".")
                        && Files.readAllLines(instance.resolve("info")).contains("service=" + service)) {
                    return instance;
                }
            }
        }
        return null;
    }
}
