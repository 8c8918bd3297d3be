package dev.ringmark.system.auto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A program of {@code src/services/java}, compiled against one version of its libraries. It has no Ringmark in it, and
 * does the same work in three {@code Rounds}.
 */
final class SampleService {
    private static final Path SOURCES = Product.CHECKOUT.resolve("tests/system/src/services/java");

    private final Sandbox sandbox;
    private final String name;
    private final String classPath;

    private SampleService(Sandbox sandbox, String name, String classPath) {
        this.sandbox = sandbox;
        this.name = name;
        this.classPath = classPath;
    }

    static SampleService compile(Sandbox sandbox, String name, String... coordinates) throws Exception {
        return compile(sandbox, name, UnaryOperator.identity(), coordinates);
    }

    /** {@code edit} adapts its source to the version, as from {@code jakarta} to {@code javax}. */
    static SampleService compile(Sandbox sandbox, String name, UnaryOperator<String> edit, String... coordinates)
            throws Exception {
        Path classes = Files.createTempDirectory(sandbox.directory(), name);
        Path source = Files.writeString(
                classes.resolve(name + ".java"), edit.apply(Files.readString(SOURCES.resolve(name + ".java"))));
        String classPath = String.join(
                File.pathSeparator,
                classes.toString(),
                Product.TEST_CLASSES.toString(),
                MavenArtifacts.classPath(sandbox, List.of(coordinates)));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-parameters",
                        "-implicit:class",
                        "-sourcepath",
                        SOURCES.toString(),
                        "-cp",
                        classPath,
                        "-d",
                        classes.toString(),
                        source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        return new SampleService(sandbox, name, classPath);
    }

    /** The same with more jars, such as Ringmark's own. */
    SampleService with(String jars) {
        return new SampleService(sandbox, name, classPath + File.pathSeparator + jars);
    }

    Command command(Object... arguments) {
        return sandbox.command(arguments)
                .under(
                        Product.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + sandbox.directory(),
                        "-cp",
                        classPath,
                        name);
    }

    Trace recordSecondRound(String... options) throws Exception {
        return recordSecondRound(command(), options);
    }

    /** Attaches for the second round. Checks that all rounds give the same answers, and that no probe fails. */
    Trace recordSecondRound(Command command, String... options) throws Exception {
        Child service = command.start();
        Child.Pause first = service.awaitPause("round-1");
        Child record = sandbox.tool(Stream.concat(
                                Stream.of("record", "-o", sandbox.output(), "--pid", service.pid()), Stream.of(options))
                        .toArray())
                .start();
        record.awaitMessage("ringmark: recording ");
        first.resume();
        Child.Pause second = service.awaitPause("round-2");
        record.signal("INT");
        Exit recorded = record.awaitExit().assertStatus(0);
        second.resume();
        Exit exit = service.awaitExit().assertStatus(0);

        assertThat(List.of(exit.reported("round-2"), exit.reported("round-3")))
                .as("the answers during and after")
                .containsOnly(exit.reported("round-1"));
        assertThat(recorded.messages())
                .noneMatch(message -> message.contains("failed") || message.contains("is not probed"));
        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        return trace;
    }
}
