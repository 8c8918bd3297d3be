package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Executable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Frameworks read names and annotations by reflection, lazily, and fail for good if they have changed. */
class ReflectionIT {
    private static final String SOURCE = """
            public class Items {
                public record Item(int id, String name) {}
                @Deprecated(since = "1") public Items(final long seed) {}
                public <T extends Number> String item(@Deprecated int id, T... rest) { return "item"; }
                public static void unprobed(String text) {}
            }
            """;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Path classes;

    @BeforeEach
    void compile() throws IOException {
        classes = Files.createDirectory(sandbox.directory().resolve("classes"));
        Path source = Files.writeString(classes.resolve("Items.java"), SOURCE);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                OutputStream.nullOutputStream(),
                                "--release",
                                "17",
                                "-parameters",
                                source.toString()))
                .isZero();
    }

    @Test
    void itSeesTheSameBeforeDuringAndAfterEachRecording() throws Exception {
        Child service = sandbox.java(Inspector.class, classes)
                .jvm("-XX:+EnableDynamicAgentLoading")
                .start();
        Child.Pause pause = service.awaitPause("step0");
        for (int round = 0; round < 2; round++) {
            Child record = sandbox.tool(
                            "record",
                            "-o",
                            sandbox.output(),
                            "--pid",
                            service.pid(),
                            "-m",
                            "Items::item",
                            "-m",
                            "Items$Item")
                    .start();
            record.awaitMessage("recording ");
            pause.resume();
            pause = service.awaitPause("step" + (2 * round + 1));
            record.signal("TERM");
            record.awaitExit().assertStatus(0);
            pause.resume();
            pause = service.awaitPause("step" + (2 * round + 2));
        }
        pause.resume();

        List<String> seen = service.awaitExit().assertStatus(0).output().lines().toList();
        assertThat(seen.get(0)).contains("int id", "final long seed", "java.lang.String name", "since=\"1\"");
        assertThat(seen).hasSize(5).containsOnly(seen.get(0));
        assertThat(sandbox.read().named("Items::item"))
                .as("both ends, in two loaders, twice")
                .hasSize(8);
    }

    static final class Inspector {
        public static void main(String[] args) throws Exception {
            Path classes = Path.of(args[0]);
            ClassLoader withoutFiles = new ClassLoader() {
                @Override
                protected Class<?> findClass(String name) throws ClassNotFoundException {
                    try {
                        byte[] file = Files.readAllBytes(classes.resolve(name + ".class"));
                        return defineClass(name, file, 0, file.length);
                    } catch (IOException e) {
                        throw new ClassNotFoundException(name, e);
                    }
                }
            };
            ClassLoader withFiles =
                    new URLClassLoader(new URL[] {classes.toUri().toURL()});
            for (int step = 0; step < 5; step++) {
                System.out.println(inspect(withFiles) + inspect(withoutFiles));
                Program.pause("step" + step);
            }
        }

        private static String inspect(ClassLoader loader) throws ReflectiveOperationException {
            Class<?> items = loader.loadClass("Items");
            items.getMethod("item", int.class, Number[].class)
                    .invoke(items.getConstructor(long.class).newInstance(1), 1, null);
            return Stream.of(items, loader.loadClass("Items$Item"))
                    .flatMap(type -> Stream.<Executable>concat(
                            Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors())))
                    .map(method -> method.toGenericString()
                            + Arrays.toString(method.getParameters())
                            + Arrays.toString(method.getAnnotations())
                            + Arrays.deepToString(method.getParameterAnnotations()))
                    .sorted()
                    .toList()
                    .toString();
        }
    }
}
