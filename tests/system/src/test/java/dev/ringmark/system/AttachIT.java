package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.Programs;
import com.sun.tools.attach.VirtualMachine;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code record --pid} with the agent, on JVMs that are running. */
class AttachIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void probesAreThereOnlyWhileEachRecordingLasts() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "both", "one", "none")
                .start();
        Child.Pause pause = service.awaitPause("both");
        Path other = sandbox.directory().resolve("other");
        Child first = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "@Timed{tier}");
        Child second = Unmarked.attach(sandbox, service.pid(), other, "-m", "Cart::checkout", "-m", "Cart::wide");
        loadSpy(service);

        pause.resume();
        pause = service.awaitPause("one");
        assertThat(Unmarked.detach(first).errors()).anyMatch(line -> line.endsWith("probing 1 method in 1 class"));
        pause.resume();
        pause = service.awaitPause("none");
        Unmarked.detach(second);
        Patience.await("the agents' threads to end")
                .until(() -> !threadsOf(service.pid()).contains("ringmark"));
        pause.resume();
        Exit exit = service.awaitExit().assertStatus(0);

        assertThat(exit.output().lines().filter(line -> line.startsWith("results=")))
                .hasSize(4)
                .containsOnly("results=" + Programs.RESULTS);
        assertThat(exit.output()).contains("woven both=true", "woven one=true", "woven none=false");
        assertThat(exit.errors()).allMatch(line -> line.startsWith("WARNING: "));
        assertThat(Unmarked.calls(sandbox.read(), "com.shop.Cart::checkout"))
                .extracting(Event::values)
                .containsExactly(List.of("GOLD"));
        assertThat(Unmarked.callNames(sandbox.read(other)))
                .containsExactly("Cart::checkout", "Cart::wide", "Cart::checkout", "Cart::wide");
    }

    @Test
    void theCodeIsRestoredIfTheCommandIsKilled() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "traced", "after")
                .start();
        Child.Pause pause = service.awaitPause("traced");
        Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::checkout");
        loadSpy(service);
        pause.resume();
        pause = service.awaitPause("after");
        record.signal("KILL");
        service.awaitMessage("the command that recorded this process is gone");
        pause.resume();

        assertThat(service.awaitExit().assertStatus(0).output()).contains("woven traced=true", "woven after=false");
        assertOneCall();
    }

    @Test
    void aTriggerFileThatAKilledToolLeftDoesNotPreventAttaching() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "traced").start();
        Child.Pause pause = service.awaitPause("traced");
        Path trigger = Files.createFile(Path.of("/tmp/.attach_pid" + service.pid()));
        try {
            Files.setLastModifiedTime(trigger, FileTime.fromMillis(0));

            Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::checkout");

            assertThat(trigger).doesNotExist();
            Unmarked.detach(record);
            pause.resume();
            assertThat(service.awaitExit().assertStatus(0).output()).doesNotContain("Full thread dump");
        } finally {
            Files.deleteIfExists(trigger);
        }
    }

    @Test
    void tooManyMatchesAreRefusedBeforeAnythingChanges() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle").start();
        service.awaitPause("idle");

        Exit exit = record(service, "-m", "java.util.*").assertStatus(1);

        assertThat(exit.messages())
                .anyMatch(message -> message.contains("more than 1000 methods") && message.contains("--max-methods"));
        assertThat(exit.summaries()).isEmpty();
    }

    @Test
    void aSelectorThatMatchesNothingSaysSoAtOnce() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle").start();
        service.awaitPause("idle");

        Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::ad");

        record.awaitMessage("Cart::ad matches no method that com.shop.Cart declares itself; nearest: add");
        record.signal("INT");
        assertThat(record.awaitExit().assertStatus(1).summary().events()).isZero();
    }

    @Test
    void aServiceCanForbidIt() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "idle")
                .env("RINGMARK_ENABLED", "false")
                .start();
        Child.Pause pause = service.awaitPause("idle");

        Exit exit = record(service, "-m", "Cart").assertStatus(1);
        pause.resume();

        assertThat(exit.onlyMessage()).contains("RINGMARK_ENABLED=false");
        service.awaitExit().assertSilent();
    }

    @Test
    void aProcessThatIsNoJvmIsNotSignalled() throws Exception {
        Child other = sandbox.command("cat").start();

        Exit exit = record(other, "-m", "Cart");

        assertThat(exit.status()).isNotZero();
        assertThat(exit.onlyMessage()).contains("JVM");
        other.input("").awaitExit().assertSilent();
    }

    @Test
    void aResidentAgentNeedsNoAttaching() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Pausing.class, "traced", "after")
                .jvm("-javaagent:" + Product.AGENT_JAR, "-XX:+DisableAttachMechanism")
                .start();
        Child.Pause pause = service.awaitPause("traced");
        Puppeteer.awaitAnyInstance(sandbox);

        Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), "-m", "Cart::checkout");
        pause.resume();
        pause = service.awaitPause("after");
        Unmarked.detach(record);
        pause.resume();

        service.awaitExit().assertSilent();
        assertOneCall();
    }

    private void assertOneCall() throws Exception {
        Trace trace = sandbox.read();
        assertThat(trace.names())
                .filteredOn(name -> !name.equals("jvm:instrumentation"))
                .hasSize(2);
        assertThat(trace.losses()).isEmpty();
    }

    private Exit record(Child service, String... options) throws Exception {
        return sandbox.tool(Stream.concat(
                                Stream.of("record", "-o", sandbox.output(), "--pid", service.pid()), Stream.of(options))
                        .toArray())
                .run();
    }

    static String threadsOf(long pid) throws IOException {
        StringBuilder names = new StringBuilder();
        try (Stream<Path> tasks = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
            for (Path task : tasks.toList()) {
                try {
                    names.append(Files.readString(task.resolve("comm")));
                } catch (IOException ended) {
                    // It is no longer one of them.
                }
            }
        }
        return names.toString();
    }

    private void loadSpy(Child service) throws Exception {
        String manifest = "Manifest-Version: 1.0\nAgent-Class: " + Programs.Spy.class.getName()
                + "\nCan-Retransform-Classes: true\n";
        Path jar = sandbox.directory().resolve("spy.jar");
        new JarOutputStream(
                        Files.newOutputStream(jar),
                        new Manifest(new ByteArrayInputStream(manifest.getBytes(StandardCharsets.UTF_8))))
                .close();
        VirtualMachine jvm = VirtualMachine.attach(Long.toString(service.pid()));
        try {
            jvm.loadAgent(jar.toString());
        } finally {
            jvm.detach();
        }
    }
}
