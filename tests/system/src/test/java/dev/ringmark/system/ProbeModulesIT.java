package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Attribute;
import dev.ringmark.Marker;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Probes that come with a jar on the class path, and no change to the service. */
class ProbeModulesIT {
    private static final Path DEMO_JARS = Product.API_JAR.getParent().resolveSibling("demo");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aModuleCompiledApartSeesTheFirstEventDespiteBrokenOnes() throws Exception {
        Path classes = Javac.compile(
                sandbox.directory().resolve("modules"), Map.of("Modules.java", """
                import dev.ringmark.probe.*;

                public class Modules {
                    public static class Throwing implements ProbeModule {
                        public void install() { throw new AssertionError("cannot install"); }
                    }
                    public static class Unborn implements ProbeModule {
                        public Unborn() { throw new IllegalStateException("cannot construct"); }
                        public void install() {}
                    }
                    public static class Echo implements ProbeModule {
                        public void install() { Probes.attach("test:*", System.out::println); }
                    }
                }
                """), "-cp", Product.API_JAR.toString());
        Files.write(
                Files.createDirectories(classes.resolve("META-INF/services")).resolve("dev.ringmark.probe.ProbeModule"),
                List.of("Missing", "Modules$Throwing", "Modules$Unborn", "Modules$Echo"));

        Exit exit = sandbox.java(Counting.class, 2)
                .jvm("-cp", classPathWith(classes))
                .run()
                .assertStatus(0);
        Exit off = sandbox.java(Counting.class, 2)
                .jvm("-cp", classPathWith(classes), "-Dringmark.enabled=false")
                .run();

        assertThat(exit.output().lines()).containsExactly("test:count {n=0}", "test:count {n=1}", "enabled=true");
        assertThat(exit.errors())
                .satisfiesExactly(
                        line -> assertThat(line).contains("Missing not found"),
                        line -> assertThat(line).contains("Modules$Throwing", "cannot install"),
                        line -> assertThat(line).contains("Modules$Unborn", "cannot construct"));
        assertThat(off.assertSilent().output().lines()).containsExactly("enabled=false");
    }

    @Test
    void aSettingGivesPercentilesAtExit() throws Exception {
        Exit exit = withHistograms()
                .env("RINGMARK_HISTOGRAMS", "db:query, db:*#size, db:query#rows, db:qeury")
                .run();

        assertThat(exit.assertStatus(0).errors())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .matches(
                                        "ringmark: histogram db:query: count 1000(, (p[\\d.]+|max) [\\d.]+ [num]?s){4}"),
                        line -> assertThat(line).contains("size of db:query was -1"),
                        line -> assertThat(line)
                                .isEqualTo("ringmark: histogram db:*#size: count 1000, p50 500 bytes, p99 990 bytes,"
                                        + " p99.9 999 bytes, max 1000 bytes, skipped 1"),
                        line -> assertThat(line).contains("db:query has no field \"rows\", only [size]"),
                        line -> assertThat(line).endsWith("db:query#rows: count 0, skipped 1001"),
                        line -> assertThat(line).endsWith("db:qeury: count 0; no span of that name ended"));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void theHistogramModuleIsSilentWhenUnsetAndSaysOnceWhatIsWrong() throws Exception {
        Exit unset = withHistograms().run().assertSilent();
        Exit wrong = withHistograms()
                .env("RINGMARK_HISTOGRAMS", "db:query")
                .jvm("-Dringmark.histograms=db:*,db:query#")
                .run();

        assertThat(wrong.assertStatus(0).onlyMessage()).contains("ringmark.histograms is wrong: \"db:query#\"");
        assertThat(List.of(unset.reported("enabled"), wrong.reported("enabled")))
                .containsOnly("false");
    }

    private Command withHistograms() {
        return sandbox.java(Querying.class).jvm("-cp", classPathWith(DEMO_JARS.resolve("*")));
    }

    private static String classPathWith(Path more) {
        return String.join(
                File.pathSeparator, Product.serviceClassPath(), Product.TEST_CLASSES.toString(), more.toString());
    }

    static final class Querying {
        private static final Marker QUERY = Marker.define("db:query", "size %d", Attribute.unit("size", "bytes"));

        public static void main(String[] args) {
            for (int size = 1; size <= 1000; size++) {
                QUERY.span(size).close();
            }
            QUERY.mark(-1);
            Program.report("enabled", QUERY.enabled());
        }
    }
}
