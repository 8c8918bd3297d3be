package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.shop.Programs;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding JVMs that have no Ringmark in them. Other JVMs may run on the machine, so each test looks only at its own. */
class PsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Its entry in {@code ps}. */
    static JsonNode jvm(Sandbox sandbox, long pid) throws IOException, InterruptedException {
        for (JsonNode jvm : Puppeteer.ps(sandbox).get("jvms")) {
            if (jvm.get("pid").longValue() == pid) {
                return jvm;
            }
        }
        throw new AssertionError("ps lacks process " + pid);
    }

    @Test
    void showsTheMainClassOfAJarAndTheJdkButNoArgument() throws Exception {
        String manifest =
                "Manifest-Version: 1.0\nMain-Class: " + Programs.Pausing.class.getName() + "\nClass-Path: classes/\n";
        Files.createSymbolicLink(sandbox.directory().resolve("classes"), Product.TEST_CLASSES);
        new JarOutputStream(
                        Files.newOutputStream(sandbox.directory().resolve("my shop.jar")),
                        new Manifest(new ByteArrayInputStream(manifest.getBytes(StandardCharsets.UTF_8))))
                .close();
        Child service = sandbox.command(Product.java(), "-XX:-UsePerfData", "-jar", "my shop.jar", "secret")
                .start();
        service.awaitPause("secret");

        assertThat(sandbox.tool("ps").run().assertSilent().output().lines())
                .filteredOn(line -> line.startsWith(service.pid() + " "))
                .singleElement()
                .asString()
                .matches("\\d+ +my shop +- +- +\\w+ +\\d+ +" + Product.javaVersion()
                        + "\\S* +com.shop.Programs.Pausing +-");
        assertThat(AttachIT.threadsOf(service.pid())).doesNotContain("Attach Listener");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UsePerfData", "-XX:-UsePerfData"})
    void aJvmThatDisablesAttachingInAFileIsNotSignalled(String counters) throws Exception {
        Files.writeString(sandbox.directory().resolve("options"), "# Hardening\n-XX:+DisableAttachMechanism\n");
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle")
                .jvm(counters, "@options")
                .start();
        Child.Pause pause = service.awaitPause("idle");

        assertThat(jvm(sandbox, service.pid()).get("obstacle").textValue()).contains("DisableAttachMechanism");
        assertThat(sandbox.tool("list", service.pid(), "Cart")
                        .run()
                        .assertStatus(1)
                        .onlyMessage())
                .contains("DisableAttachMechanism", "-javaagent");
        pause.resume();

        assertThat(service.awaitExit().assertSilent().output()).doesNotContain("thread dump");
    }

    @Test
    void listShowsTheMethodsThatASelectorWouldProbe() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle").start();
        Child.Pause pause = service.awaitPause("idle");

        // At once, since two signals would cause a thread dump.
        Child text = sandbox.tool("list", service.pid(), "Cart::add", "!*::add(String)")
                .start();
        Child json = sandbox.tool("list", "--format", "json", service.pid(), "java.util.zip.Checksum::getValue")
                .start();
        Child none = sandbox.tool("list", service.pid(), "Cart::ad").start();

        assertThat(text.awaitExit().assertSilent().output()).isEqualTo("com.shop.Cart\n  add(java.lang.String, int)\n");
        assertThat(new ObjectMapper()
                        .readTree(json.awaitExit().assertSilent().output())
                        .get("methods"))
                .anyMatch(method -> method.get("class").textValue().equals("java.util.zip.CRC32")
                        && method.get("span").textValue().equals("java.util.zip.Checksum::getValue"));
        assertThat(none.awaitExit().assertStatus(1).onlyMessage()).contains("nearest: add");
        assertThat(sandbox.tool("list", service.pid(), "Cart::add(")
                        .run()
                        .assertStatus(2)
                        .onlyMessage())
                .contains("brackets");
        assertThat(FileTrees.files(sandbox.runDirectory())).isEmpty();
        pause.resume();
        assertThat(service.awaitExit().assertStatus(0).output()).doesNotContain("thread dump");
    }

    @Test
    void listingDoesNotHideWhatTheFirstProbeCosts() throws Exception {
        assumeTrue(Product.javaVersion() < 23, "this JDK keeps its compiled code");
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle").start();
        service.awaitPause("idle");
        sandbox.tool("list", service.pid(), "Cart").run().assertSilent();

        Exit first = Unmarked.detach(Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::add"));
        Exit second = Unmarked.detach(Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::add"));

        assertThat(first.messages()).anyMatch(line -> line.contains("discards all compiled code"));
        assertThat(second.messages()).noneMatch(line -> line.contains("discards all compiled code"));
    }

    @Test
    void attachesAgainAfterTheSocketWasCleanedAway() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle").start();
        Child.Pause pause = service.awaitPause("idle");
        sandbox.tool("list", service.pid(), "Cart").run().assertSilent();

        Files.delete(Path.of("/tmp/.java_pid" + service.pid()));

        assertThat(sandbox.tool("list", service.pid(), "Cart")
                        .run()
                        .assertSilent()
                        .output())
                .contains("checkout");
        pause.resume();
        assertThat(service.awaitExit().assertStatus(0).output()).doesNotContain("thread dump");
    }

    @Test
    void startReachesTheJvmsThatItNamesAndNoOthers() throws Exception {
        String name = "shop-" + UUID.randomUUID();
        Child wanted = Unmarked.java(sandbox, Programs.Pausing.class, "wanted", "after")
                .jvm("-Dringmark.service=" + name)
                .env("RINGMARK_DIR", "")
                .start();
        Child elsewhere = Unmarked.java(sandbox, Programs.Pausing.class, "elsewhere")
                .env("RINGMARK_SERVICE", name)
                .env("RINGMARK_DIR", sandbox.directory().resolve("other"))
                .start();
        Child other = Unmarked.java(sandbox, Programs.Pausing.class, "other").start();
        Child.Pause pause = wanted.awaitPause("wanted");
        elsewhere.awaitPause("elsewhere");
        other.awaitPause("other");

        assertThat(start("none", name + "-x").messages()).anyMatch(line -> line.contains("found no running JVM"));
        assertThat(start("box", name).messages())
                .anyMatch(line -> line.contains("started box in 1 service"))
                .noneMatch(line -> line.contains("found no"));
        pause.resume();
        wanted.awaitPause("after");
        sandbox.tool("stop", "box").run().assertStatus(0);

        assertThat(Unmarked.callNames(sandbox.read())).containsExactly("Cart::checkout");
        assertThat(AttachIT.threadsOf(elsewhere.pid()) + AttachIT.threadsOf(other.pid()))
                .doesNotContain("Attach Listener");
    }

    private Exit start(String recording, String service) throws Exception {
        return sandbox.tool(
                        "start",
                        recording,
                        "-o",
                        sandbox.output(),
                        "--when-full",
                        "overwrite",
                        "--service",
                        service,
                        "-m",
                        "Cart::checkout")
                .run()
                .assertStatus(0);
    }
}
