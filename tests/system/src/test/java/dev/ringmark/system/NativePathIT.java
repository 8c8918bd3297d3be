package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.Marker;
import dev.ringmark.cpu.NativeCpu;
import dev.ringmark.cpu.NativeLibrary;
import dev.ringmark.format.ClockUse;
import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The native library and the pure Java path, in real processes, as babeltrace2 sees their traces. */
class NativePathIT {
    private static final String GRANT = "--enable-native-access=ALL-UNNAMED";
    private static final Pattern LINE =
            Pattern.compile("\\[(\\d+)].* cpu_id = (-?\\d+) .* cpu = (-?\\d+), before = (\\d+) }");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Moves itself to each CPU that it is given, and says in each event which that is, and what time it was. */
    static final class Wanderer {
        static final int EVENTS_PER_STAY = 2000;
        static final Marker STEP = Marker.define("test:step", "cpu %d before %d");

        public static void main(String[] cpus) throws Exception {
            String thread = Files.readSymbolicLink(Path.of("/proc/thread-self"))
                    .getFileName()
                    .toString();
            for (String cpu : cpus) {
                if (cpu.equals("pause")) {
                    Program.pause("wandered");
                } else if (new ProcessBuilder("taskset", "-pc", cpu, thread)
                                .start()
                                .waitFor()
                        == 0) {
                    for (int i = 0; i < EVENTS_PER_STAY; i++) {
                        STEP.mark(Integer.parseInt(cpu), System.nanoTime());
                    }
                }
            }
        }
    }

    /** Fast for long enough that its consumer writes past the page cache. */
    /** Writes fast enough for direct writes, until the test has seen one. */
    static final class Torrent {
        static final String ENOUGH = "enough";
        static final int MAX_EVENTS = 500_000;
        static final Marker DROP = Marker.define("test:drop", "n %d text %s");

        public static void main(String[] args) throws InterruptedException {
            String text = "x".repeat(4000);
            int n = 0;
            while (n < MAX_EVENTS && !Files.exists(Path.of(ENOUGH))) {
                for (int i = 0; i < 200; i++) {
                    DROP.mark(n++, text);
                }
                Thread.sleep(5);
            }
            Program.report("events", n);
        }
    }

    private record Step(long timeNs, int packetCpu, int cpu, long beforeNs) {}

    private String first;
    private String last;

    @BeforeEach
    void findCpus() throws IOException {
        Needs.program("taskset");
        Needs.program("cc");
        assumeTrue(Platform.linuxArchitecture() != null, WriterPath.OTHER_PLATFORM.reason());
        Matcher allowed = Pattern.compile("Cpus_allowed_list:\\s*((\\d+).*)")
                .matcher(Files.readString(Path.of("/proc/self/status")));
        assertThat(allowed.find()).isTrue();
        first = allowed.group(2);
        last = allowed.group(1).replaceFirst(".*\\D", "");
    }

    @Test
    void recordFollowsTheCpuOnTheCounterWithNoFlagAndNoWarning() throws Exception {
        assumeTrue(Platform.kernelUsesCounter(), ClockUse.NOT_THE_KERNELS.reason());
        Path temporary = Files.createDirectory(sandbox.directory().resolve("tmp"));
        Child child = sandbox.java(Wanderer.class, last, first, last, first, "pause")
                .jvm("-Djava.io.tmpdir=" + temporary)
                .recorded("--clock", "counter")
                .start();
        Child.Pause pause = child.awaitPause("wandered");
        assertThat(sandbox.tool("status").run().output())
                .contains("On the native path, counter clock (it was asked for).");
        assertThat(sandbox.tool("status", "--format", "json").run().output())
                .contains("\"path\":\"native\"", "\"clock\":\"counter\"");
        pause.resume();
        child.awaitExit().assertClean();

        assertStated(WriterPath.NATIVE, ClockUse.COUNTER_ASKED);
        assertThat(temporary).isEmptyDirectory();
        List<Step> steps = steps(4);
        assertThat(steps).allMatch(step -> step.packetCpu() == step.cpu());
        for (int i = 0; i + 1 < steps.size(); i++) {
            assertThat(steps.get(i).timeNs())
                    .isBetween(steps.get(i).beforeNs() - 2000, steps.get(i + 1).beforeNs() + 2000);
        }
    }

    @Test
    void aServiceLoadsItByItselfOnlyWhereThatIsSilent() throws Exception {
        wanderer().run().assertSilent();

        boolean loads = Product.javaVersion() < 24;
        boolean ordered = NativeLibrary.load() == WriterPath.NATIVE && NativeCpu.hasOrderedCounter();
        ClockUse ifTrusted = ordered ? ClockUse.ORDERED_COUNTER : ClockUse.NO_ORDERED_COUNTER;
        ClockUse chosen = Platform.kernelUsesCounter() ? ifTrusted : ClockUse.NOT_THE_KERNELS;
        assertStated(loads ? WriterPath.NATIVE : WriterPath.NO_ACCESS, loads ? chosen : ClockUse.NO_LIBRARY);
        assertThat(steps(2)).allMatch(step -> step.packetCpu() == (loads ? step.cpu() : -1));
    }

    @Test
    void turnedOffItSaysOnceThatTheCounterCannotBeHad() throws Exception {
        Exit exit = wanderer()
                .env("RINGMARK_NATIVE", false)
                .env("RINGMARK_CLOCK", "counter")
                .run()
                .assertStatus(0);

        assertThat(exit.errors()).singleElement().asString().contains("counter clock was asked for", "RINGMARK_NATIVE");
        assertPureJava(WriterPath.TURNED_OFF);
    }

    @Test
    void aNoexecTemporaryDirectoryLeavesThePureJavaPath() throws Exception {
        // Only to skip where mounts are not allowed: the JVM resolves the path, so it needs the mount in its own
        // namespace.
        Tmpfs.mount(sandbox, "size=1m");
        Path temporary = Files.createDirectory(sandbox.directory().resolve("noexec"));
        wanderer()
                .jvm(GRANT, "-Djava.io.tmpdir=" + temporary)
                .inScript("mount -t tmpfs -o noexec tmpfs noexec && exec \"$@\"")
                .under("unshare", "--map-root-user", "--mount")
                .run()
                .assertSilent();

        assertPureJava(WriterPath.NOT_LOADED);
    }

    @Test
    void soDoesAFullOne() throws Exception {
        Tmpfs full = Tmpfs.mount(sandbox, "size=4k");
        full.fill();
        wanderer().jvm(GRANT, "-Djava.io.tmpdir=" + full.resolve("")).run().assertSilent();

        assertPureJava(WriterPath.NOT_UNPACKED);
    }

    @Test
    void andAnotherPlatform() throws Exception {
        wanderer().jvm(GRANT, "-Dos.arch=riscv64").run().assertSilent();

        assertPureJava(WriterPath.OTHER_PLATFORM);
    }

    @Test
    void everyReaderAgreesOnPaddedPackets() throws Exception {
        Child torrent = sandbox.java(Torrent.class)
                .recordingItself()
                .env("RINGMARK_WHEN_FULL", "block:1m")
                .start();
        Patience.await("a padded packet").ignoreExceptions().until(this::hasPaddedPacket);
        Files.createFile(sandbox.directory().resolve(Torrent.ENOUGH));
        long events = torrent.awaitExit().assertSilent().number("events");

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(events));
    }

    private boolean hasPaddedPacket() throws IOException {
        for (Path stream : FileTrees.eventStreams(sandbox.output())) {
            try (FileChannel file = FileChannel.open(stream)) {
                ByteBuffer header = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
                for (long at = 0;
                        file.read(header.clear(), at) == header.limit();
                        at += header.getLong(56) / Byte.SIZE) {
                    if (header.getLong(48) < header.getLong(56)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private Command wanderer() {
        return sandbox.java(Wanderer.class, first, last).recordingItself();
    }

    private void assertPureJava(WriterPath why) throws Exception {
        assertStated(why, ClockUse.NO_LIBRARY);
        assertThat(steps(2)).allMatch(step -> step.packetCpu() == -1);
    }

    private void assertStated(WriterPath path, ClockUse clock) throws IOException {
        assertThat(FileTrees.files(sandbox.output()))
                .filteredOn(file -> file.endsWith("metadata"))
                .singleElement()
                .satisfies(metadata -> assertThat(metadata)
                        .content()
                        .contains(
                                "ringmark_path = \"" + path.label(),
                                "ringmark_path_reason = \"" + path.reason(),
                                "ringmark_clock = \"" + clock.label(),
                                "ringmark_clock_reason = \"" + clock.reason()));
    }

    private List<Step> steps(int stays) throws Exception {
        Needs.program("babeltrace2");
        String text = sandbox.command("babeltrace2", "--clock-cycles", sandbox.output())
                .run()
                .assertSilent()
                .output();
        List<Step> steps = LINE.matcher(text)
                .results()
                .map(line -> new Step(
                        Long.parseLong(line.group(1)),
                        Integer.parseInt(line.group(2)),
                        Integer.parseInt(line.group(3)),
                        Long.parseLong(line.group(4))))
                .toList();
        assertThat(steps).hasSize(stays * Wanderer.EVENTS_PER_STAY);
        return steps;
    }
}
