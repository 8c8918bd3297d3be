package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.cli.InProcess;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test's directories and processes. Closing it ends the processes, and has the readers check every trace that the
 * test did not read itself.
 */
public final class Sandbox implements AfterEachCallback, AutoCloseable {
    /** JVMs that start together may contend for their counters' files, and warn of that on standard output. */
    private static final String NO_COUNTERS = "-XX:-UsePerfData";

    private final Path directory;
    private final Path logs;
    private final Path launcher;
    private final List<Child> children = new ArrayList<>();
    private final Set<Path> checkedTraces = new HashSet<>();

    public Sandbox() {
        try {
            directory = Files.createTempDirectory("ringmark-test").toRealPath();
            logs = Files.createDirectory(directory.resolve("logs"));
            launcher = Product.installLauncher(directory.resolve("home"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The working directory of its processes. */
    public Path directory() {
        return directory;
    }

    public Path runDirectory() {
        return directory.resolve("run");
    }

    public Path output() {
        return directory.resolve("traces");
    }

    public Command command(Object... words) {
        return new Command(this, List.of(words));
    }

    /** A JVM that has the packaged service jars and the test classes, and nothing else. */
    public Command java(Class<?> program, Object... arguments) {
        String classPath = Product.serviceClassPath() + File.pathSeparator + Product.TEST_CLASSES;
        return command(arguments).under(Product.java(), NO_COUNTERS, "-cp", classPath, program.getName());
    }

    public Command ringmark(Object... arguments) {
        return command(arguments).under("bash", launcher.toString()).withDefaultSignals();
    }

    /** Like {@link #ringmark} but without the launcher, to choose the compiler that starts sooner. */
    public Command tool(Object... arguments) {
        return command(arguments)
                .under(Product.java(), NO_COUNTERS, SharedClasses.OPTION, "-jar", SharedClasses.TOOLS_JAR.toString())
                .jvm("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dsun.misc.unsafe.memory.access=allow")
                .withDefaultSignals();
    }

    /** Runs a command that only reads traces, in this JVM. Its paths must be absolute. */
    public Exit reader(Object... arguments) throws IOException {
        return InProcess.run(Files.createTempFile(logs, "out", null), arguments);
    }

    /** What {@code stats --format json} says about the output directory. */
    public JsonNode stats() throws IOException, InterruptedException {
        return new Readers(this, output()).statistics();
    }

    /** The events in the output directory, on which all readers agree. */
    public Trace read() throws IOException, InterruptedException {
        return read(output());
    }

    public Trace read(Path traces) throws IOException, InterruptedException {
        checkedTraces.addAll(metadataFiles(traces));
        return new Readers(this, traces).read();
    }

    /** The totals in the output directory, on which all readers agree. For traces too large to hold. */
    public Totals count() throws IOException, InterruptedException {
        return count(output());
    }

    public Totals count(Path traces) throws IOException, InterruptedException {
        checkedTraces.addAll(metadataFiles(traces));
        return new Readers(this, traces).count();
    }

    /** Shows each event in the output directory, as Ringmark alone reads it. */
    public void forEachEvent(Consumer<Event> action) throws IOException, InterruptedException {
        new Readers(this, output()).forEachEvent(action);
    }

    /** The events with that name that a recording has on disk so far. */
    public List<Event> printed(Path traces, String name) throws IOException {
        return reader("print", "--format", "json", "-e", name, traces)
                .output()
                .lines()
                .map(Event::parse)
                .toList();
    }

    /** Checks what babeltrace 1.5 prints, if it is installed. Unlike babeltrace2 2.0.4, it shows empty text rightly. */
    public void checkWithBabeltrace1(Consumer<List<String>> check) throws IOException, InterruptedException {
        if (Needs.hasOutsideReader("babeltrace")) {
            Exit exit = command("babeltrace", output()).run().assertStatus(0);
            assertThat(exit.errors()).allMatch(line -> line.startsWith("[warning] Tracer discarded "));
            check.accept(exit.output()
                    .lines()
                    .filter(line -> !Readers.isLossEvent(line))
                    .toList());
        }
    }

    /** Waits until a recording that is still running has enough events on disk. */
    public void awaitEventsOnDisk(LongPredicate enough) {
        Patience.await("events on disk").until(() -> enough.test(new Readers(this, output()).eventsSoFar()));
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        close();
    }

    @Override
    public void close() throws IOException {
        try {
            children.forEach(Child::kill);
            for (Path metadata : metadataFiles(directory)) {
                if (!checkedTraces.contains(metadata)) {
                    count(metadata.getParent());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            children.forEach(Child::kill);
            FileTrees.delete(directory);
        }
    }

    public Path launcher() {
        return launcher;
    }

    Child start(ProcessBuilder builder) throws IOException {
        Child child = new Child(builder, logs);
        children.add(child);
        return child;
    }

    private static List<Path> metadataFiles(Path root) throws IOException {
        return FileTrees.files(root).stream()
                .filter(file -> file.endsWith("metadata"))
                .toList();
    }
}
