package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Recording from inside the service through variables and properties, and settings that are wrong. */
class SettingsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void variablesRecordSilentlyWithNoOtherProcess() throws Exception {
        sandbox.java(Areas.class)
                .recordingItself()
                .env("RINGMARK_EVENTS", "shop:*, !shop:search")
                .env("RINGMARK_SERVICE", "billing")
                .env("RINGMARK_LABELS", "zone=a, tier=web")
                .env("DATABASE_PASSWORD", "hunter2")
                .run()
                .assertSilent();

        assertThat(sandbox.read().names()).containsExactly("shop:order", "shop:order:paid");
        assertThat(FileTrees.files(sandbox.output()))
                .filteredOn(file -> file.endsWith("metadata"))
                .singleElement()
                .satisfies(metadata -> assertThat(Files.readString(metadata))
                        .contains("procname = \"billing\"", "ringmark_labels = \"zone=a,tier=web\"")
                        .doesNotContain("hunter2"));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void propertiesWinOverVariables() throws Exception {
        sandbox.java(Areas.class)
                .recordingItself()
                .env("RINGMARK_EVENTS", "shop:*")
                .jvm("-Dringmark.output=chosen", "-Dringmark.events=db:*", "-Dringmark.dir=other-run")
                .run()
                .assertSilent();

        assertThat(sandbox.read(sandbox.directory().resolve("chosen")).names()).containsExactly("db:query");
        assertThat(sandbox.directory().resolve("other-run")).isDirectory();
        assertThat(sandbox.output()).doesNotExist();
        assertThat(sandbox.runDirectory()).doesNotExist();
    }

    @Test
    void aServiceThatNobodyRecordsTouchesNoFile() throws Exception {
        assertInert(sandbox.java(Counting.class, 3).run().assertSilent());
    }

    @Test
    void switchedOffItIgnoresItsOutput() throws Exception {
        assertInert(sandbox.java(Counting.class, 3)
                .recordingItself()
                .env("RINGMARK_ENABLED", false)
                .run()
                .assertSilent());
    }

    @Test
    void switchedOffItIgnoresTheRecordCommand() throws Exception {
        Exit exit = sandbox.java(Counting.class, 3)
                .jvm("-Dringmark.enabled=false")
                .recorded()
                .run()
                .assertStatus(0);

        assertThat(exit.reported("enabled")).isEqualTo("false");
        assertThat(exit.onlyMessage()).contains("nothing was recorded");
    }

    @ParameterizedTest
    @CsvSource({
        "RINGMARK_BUFFER_SIZE, plenty",
        "RINGMARK_BUFFER_SIZE, 1k",
        "RINGMARK_BUFFERS, per-socket",
        "RINGMARK_ENABLED, perhaps",
        "RINGMARK_EVENTS, !",
        "RINGMARK_LABELS, zone"
    })
    void aWrongSettingIsNamedOnceAndLeavesMarkersInert(String variable, String value) throws Exception {
        Exit exit = sandbox.java(Areas.class)
                .recordingItself()
                .env(variable, value)
                .run()
                .assertStatus(0);

        assertThat(exit.onlyMessage()).contains(variable + " is wrong");
        assertThat(exit.reported("enabled")).isEmpty();
        assertThat(sandbox.output()).doesNotExist();
    }

    @Test
    void anOutputThatCannotBeCreatedIsNamedOnce() throws Exception {
        Files.createFile(sandbox.output());

        Exit exit = sandbox.java(Areas.class).recordingItself().run().assertStatus(0);

        assertThat(exit.onlyMessage()).contains("cannot record to " + sandbox.output());
        assertThat(exit.reported("enabled")).isEmpty();
    }

    @Test
    void javaBaseIsAllThatItNeeds() throws Exception {
        sandbox.java(Counting.class, 1000)
                .jvm("--limit-modules", "java.base")
                .recordingItself()
                .run()
                .assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1000));
    }

    @Test
    void theApiJarAloneIsSilentAndInert() throws Exception {
        assertInert(sandbox.java(Counting.class, 3)
                .jvm("-cp", Product.API_JAR + File.pathSeparator + Product.TEST_CLASSES)
                .recordingItself()
                .run()
                .assertSilent());
    }

    private void assertInert(Exit counting) throws IOException {
        assertThat(counting.reported("enabled")).isEqualTo("false");
        assertThat(sandbox.output()).doesNotExist();
        assertThat(sandbox.runDirectory()).doesNotExist();
    }
}
