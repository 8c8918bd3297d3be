package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The jars that a service gets, and the commands that a newcomer runs first. */
class PackagingIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theJvmsWarningsStayOutOfTheOutput() throws Exception {
        Exit exit = sandbox.ringmark("--version")
                .env("JDK_JAVA_OPTIONS", "-Xmx32m -Xmn64m")
                .run()
                .assertStatus(0);

        assertThat(exit.output().lines()).singleElement().asString().startsWith("ringmark ");
        assertThat(exit.errors()).anyMatch(line -> line.contains("[warning]"));
    }

    @Test
    void classpathPrintsTheServiceJarsAndNothingElse() throws Exception {
        assertThat(sandbox.ringmark("classpath").run().assertSilent().output())
                .isEqualTo(Product.serviceClassPath() + "\n");
    }

    @Test
    void theServiceJarsCannotClashWithAServicesOwnAgrona() throws Exception {
        List<String> recorder = classesIn(Product.RECORDER_JAR);
        List<String> api = classesIn(Product.API_JAR);

        assertThat(recorder)
                .anyMatch(name -> name.endsWith("/OneToOneRingBuffer.class"))
                .allMatch(name -> name.startsWith("dev/ringmark/"))
                .doesNotContainAnyElementsOf(api);
        assertThat(api).allMatch(name -> name.startsWith("dev/ringmark/"));
    }

    @Test
    void theDemoRecordsTheShopAndShowsTheResult() throws Exception {
        Exit exit = sandbox.ringmark("demo", "-o", sandbox.output()).run().assertStatus(0);

        assertThat(exit.errors())
                .satisfiesExactly(
                        line -> assertThat(line).contains("recording the example shop"),
                        line -> assertThat(line).matches("customers made \\d+ requests"));
        Totals totals = sandbox.count();
        assertThat(totals.events()).isPositive();
        assertThat(exit.output())
                .contains("The first events:", " shop:", "Recorded " + totals.events() + " events, 0 lost");
        Path report = Path.of(exit.output().lines().reduce("", (earlier, last) -> last));
        assertThat(report)
                .hasParent(sandbox.output())
                .content()
                .contains(String.format(Locale.ROOT, ">%,d<", totals.events()));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void theReadmesProgramPrintsWhatTheReadmeShows() throws Exception {
        String readme = Files.readString(Product.CHECKOUT.resolve("README.md"));
        String program = readme.split("```java\n", -1)[1].split("```", -1)[0];
        Files.writeString(sandbox.directory().resolve("Hello.java"), program);

        sandbox.command(Product.java(), "-cp", Product.serviceClassPath(), "Hello.java")
                .recorded()
                .run()
                .assertClean();

        String printed =
                sandbox.ringmark("print", sandbox.output()).run().assertSilent().output();
        assertThat(withoutTimesAndPids(printed)).hasSize(3).isEqualTo(withoutTimesAndPids(readme));
    }

    private static List<String> withoutTimesAndPids(String text) {
        return text.lines()
                .filter(line -> line.matches("\\S+Z Hello\\[.*"))
                .map(line -> line.substring(line.indexOf(']')))
                .toList();
    }

    private static List<String> classesIn(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.equals("module-info.class"))
                    .toList();
        }
    }
}
