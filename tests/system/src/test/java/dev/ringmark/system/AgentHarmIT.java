package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.shop.Recursion;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JVMs for which the agent or JFR is a risk. */
class AgentHarmIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void jfrIsRefusedWhereItsDirectoryIsFull() throws Exception {
        Exit exit = fillTemporaryDirectory("4k", "JVM events are not recorded");

        assertThat(exit.reported("survived")).isEqualTo("true");
        assertThat(exit.messages()).last().asString().contains("JVM events are not recorded", "JFR needs 40 MiB");
        assertThat(exit.summary().lost()).isOne();
    }

    @Test
    void jfrIsStoppedWhenItsDirectoryFillsLater() throws Exception {
        Exit exit = fillTemporaryDirectory("64m", "JFR was stopped");

        assertThat(exit.reported("survived")).isEqualTo("true");
        assertThat(exit.messages()).last().asString().contains("JFR was stopped");
        assertThat(exit.summary().lost()).isPositive();
        assertThat(sandbox.read().named("jvm:sleep")).isNotEmpty();
    }

    /** In the JVM's own namespace, since JFR resolves the path. */
    private Exit fillTemporaryDirectory(String size, String messageWhenLow) throws Exception {
        var unused = Tmpfs.mount(sandbox, "size=4k");
        Child record = sandbox.java(Filler.class)
                .jvm("-Djava.io.tmpdir="
                        + Files.createDirectory(sandbox.directory().resolve("tmp")))
                .inScript("mount -t tmpfs -o size=" + size + " tmpfs tmp && exec \"$@\"")
                .under("unshare", "--map-root-user", "--mount")
                .recorded("--jvm", "all")
                .start();
        Child.Pause low = record.awaitPause("low");
        record.awaitMessage(messageWhenLow);
        low.resume();
        return record.awaitExit();
    }

    /** Nearly fills its temporary directory and pauses. Then it keeps that full past JFR's next flushes. */
    static final class Filler {
        private static final long LOW_BYTES = 12 << 20;

        public static void main(String[] args) throws Exception {
            try (OutputStream out = Files.newOutputStream(Path.of("tmp/download"))) {
                while (new File("tmp").getUsableSpace() > LOW_BYTES) {
                    out.write(new byte[1 << 20]);
                    Thread.sleep(30);
                }
                Program.pause("low");
                for (int step = 0; step < 90; step++) {
                    try {
                        out.write(new byte[1 << 20]);
                    } catch (IOException full) {
                        // It takes what is freed, too.
                    }
                    Thread.sleep(30);
                }
            }
            Program.report("survived", true);
        }
    }

    @Test
    void socketEventsAreNotThrottledBesideTheServicesOwnRecording() throws Exception {
        sandbox.java(Chatter.class)
                .jvm("-XX:StartFlightRecording", "-Xlog:jfr+startup=off")
                .recorded("--jvm", "socket=0")
                .run()
                .assertStatus(0);

        assertThat(sandbox.read().named("jvm:socket_write")).hasSize(Chatter.WRITES);
    }

    static final class Chatter {
        static final int WRITES = 2000;

        public static void main(String[] args) throws IOException {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                for (int i = 0; i < WRITES; i++) {
                    client.getOutputStream().write(1);
                }
            }
        }
    }

    @Test
    void aRuntimeWithOnlyJavaBaseStartsUnprobed() throws Exception {
        Path image = sandbox.directory().resolve("image");
        Exit jlink = sandbox.command(
                        Path.of(Product.java()).resolveSibling("jlink"),
                        "--add-modules",
                        "java.base",
                        "--output",
                        image)
                .run();
        assumeTrue(jlink.status() == 0, "this JDK cannot make images");
        String classPath = Product.serviceClassPath() + File.pathSeparator + Product.TEST_CLASSES;

        Exit exit = sandbox.command(image.resolve("bin/java"), "-cp", classPath, Counting.class.getName(), 3)
                .recorded("-m", "Counting")
                .run();

        assertThat(exit.onlyMessage()).contains("lacks the module java.instrument");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(3));
    }

    @Test
    void aStackOverflowInAProbedMethodPrintsNothing() throws Exception {
        Exit exit = sandbox.java(Recursion.class)
                .recorded("-m", "Recursion::descend{args,return}", "-m", "Recursion::sink")
                .run();

        assertThat(exit.assertStatus(0).messages()).noneMatch(line -> line.contains("ASSERTION"));
        assertThat(exit.number("overflows")).isEqualTo(2);
    }

    @Test
    void aRecordingWhoseOnlySelectorIsRefusedFails() throws Exception {
        Exit exit = sandbox.java(Counting.class, 0)
                .recorded("-m", "java.lang.Thread::sleep")
                .run();

        assertThat(exit.assertStatus(1).onlyMessage()).contains("matches no method");
    }

    @Test
    void whatAttachingCostsIsSaidBeforehandAndIsInTheTrace() throws Exception {
        Puppeteer service = Puppeteer.start(sandbox, "shop");
        boolean discards = Product.javaVersion() < 23;
        Object[] record = {
            "record", "-o", sandbox.output(), "-p", service.pid(), "-d", "300ms", "-m", "java.util.zip.Adler32::reset"
        };

        List<String> first = sandbox.tool(record).run().assertStatus(0).errors();
        List<String> second = sandbox.tool(record).run().assertStatus(0).errors();

        assertThat(first.get(0).matches(".*discards all compiled code.*-javaagent.*"))
                .isEqualTo(discards);
        assertThat(second).noneMatch(line -> line.contains("discards"));
        assertThat(sandbox.read().named("jvm:instrumentation"))
                .extracting(event -> event.fields().get("cause").toString().contains("discarded"))
                .contains(false, discards);
    }

    @ParameterizedTest
    @CsvSource({"n, '', false", "y, '', true", "n, --yes, true"})
    void onATerminalItAsksFirst(String answer, String option, boolean attaches) throws Exception {
        Needs.program("script");
        assumeTrue(Product.javaVersion() < 23, "attaching costs this JDK little");
        Puppeteer service = Puppeteer.start(sandbox, "shop");
        String record = "exec bash " + sandbox.launcher()
                + " record -o traces -d 100ms -m java.util.zip.Adler32::reset -p " + service.pid() + " " + option;

        Exit exit = sandbox.command("script", "-qec", record, "/dev/null")
                .start()
                .input(answer + "\n")
                .awaitExit();

        assertThat(exit.output().contains("Attach anyway?")).isEqualTo(option.isEmpty());
        assertThat(exit.status()).isEqualTo(attaches ? 0 : 1);
        assertThat(Files.readString(Path.of("/proc/" + service.pid() + "/maps")).contains("libinstrument"))
                .isEqualTo(attaches);
    }
}
