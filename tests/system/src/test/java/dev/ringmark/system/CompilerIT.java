package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged plug-in under the test JDK's own javac, and {@code ringmark list} on what it writes. */
class CompilerIT {
    private static final Path PLUG_IN =
            Product.API_JAR.resolveSibling("../compiler/ringmark-compiler.jar").normalize();

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void itChecksAndListsFromTheClassPathTheProcessorPathAndTheSourceLauncher() throws Exception {
        String classPath = sandbox.ringmark("classpath", "--compiler")
                .run()
                .assertSilent()
                .output()
                .strip();
        write("src/lib/Events.java", """
                package lib;
                import dev.ringmark.*;
                public interface Events {
                    record Checkout(long id, Thread worker) {}
                    Marker ORDER = Marker.define("shop:order", "id %d", Attribute.unit("id", "count"));
                    Tracepoint<Checkout> CHECKOUT = Tracepoint.define("shop:checkout", Checkout.class, Level.WARN);
                }
                """);
        write("src/lib/Use.java", """
                package lib;
                @interface Unclaimed {}
                @Unclaimed
                class Use {
                    Object run(String name) {
                        Events.ORDER.span(1).close();
                        return dev.ringmark.Marker.define(name, "");
                    }
                }
                """);
        write("Bad.java", "class Bad { public static void main(String[] args) { lib.Events.ORDER.mark(\"1\"); } }");

        // Events.java is compiled implicitly. That and the annotation would draw warnings if a processor ran.
        tool(
                        "javac",
                        "-Xlint:all",
                        "-Werror",
                        "-cp",
                        classPath,
                        "-sourcepath",
                        "src",
                        "-d",
                        "my classes",
                        "src/lib/Use.java")
                .run()
                .assertSilent();
        tool("jar", "cf", "my lib.jar", "-C", "my classes", ".").run().assertSilent();
        assertThat(sandbox.ringmark("list", "my lib.jar").run().assertSilent().output())
                .isEqualTo("""
                shop:checkout  tracepoint, warn
                  record        lib.Events$Checkout
                  fields        int64 id
                  probes only   java.lang.Thread worker
                  defined in    my lib.jar: lib.Events (Events.java:6)

                shop:order  marker, info, spans
                  format        id %d
                  fields        int64 id [count]
                  defined in    my lib.jar: lib.Events (Events.java:5)

                Not shown, because the name, format or record is computed at run time:
                  my lib.jar: lib.Use (Use.java:7)

                2 events
                """);

        String library = File.pathSeparator + "my lib.jar";
        write("options", "-processorpath \"" + PLUG_IN + "\" -cp \"" + Product.API_JAR + library + "\"");
        assertRefused(tool("javac", "-proc:none", "-cp", classPath + library, "Bad.java"));
        assertRefused(tool("javac", "@options", "Bad.java"));
        assertRefused(tool("java", "-cp", classPath + library, "Bad.java"));

        write(
                "Good.java",
                "class Good { public static void main(String[] args) { dev.ringmark.Marker.define(\"m\", \"\").mark(); } }");
        tool("java", "-cp", classPath, "Good.java").run().assertSilent();
        assertThat(sandbox.directory().resolve("META-INF")).doesNotExist();

        tool("javac", "-cp", Product.API_JAR, "-d", "plain", "Good.java").run().assertSilent();
        Exit unlisted = sandbox.ringmark("list", "plain", Product.API_JAR.getParent())
                .run()
                .assertStatus(1);
        assertThat(unlisted.errors())
                .filteredOn(line -> line.contains("compile with ringmark-compiler"))
                .singleElement()
                .asString()
                .contains("plain has no event list for Good");
    }

    @Test
    void theExampleWasBuiltWithItAndItsJarStandsAlone() throws Exception {
        Path shop = Product.API_JAR.resolveSibling("../demo/ringmark-example-shop.jar");
        assertThat(sandbox.ringmark("list", "--check", shop)
                        .run()
                        .assertSilent()
                        .output())
                .contains("shop:");

        try (ZipFile jar = new ZipFile(PLUG_IN.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("dev/ringmark/compiler/"));
        }
    }

    private static void assertRefused(Command compilation) throws IOException, InterruptedException {
        assertThat(compilation.run().assertStatus(1).errors().get(0))
                .contains("Bad.java:1: error: [ringmark] marker shop:order", "takes an integer");
    }

    private Command tool(String name, Object... arguments) {
        return sandbox.command(arguments)
                .under(Path.of(Product.java()).resolveSibling(name).toString());
    }

    private void write(String name, String text) throws IOException {
        Path file = sandbox.directory().resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
