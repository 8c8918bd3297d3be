package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nothing is reported or freed before it is on the disk, as the order of the system calls shows. */
class DurabilityIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Path calls = sandbox.directory().resolve("calls");

    @BeforeEach
    void needStrace() throws Exception {
        Needs.outsideReader("strace");
        assumeTrue(sandbox.command("strace", "-o", "/dev/null", "true").run().status() == 0, "tracing is not allowed");
    }

    @Test
    void chunksAreSyncedOffTheDrainThreadsAndBeforeTheRingsGo() throws Exception {
        traced(sandbox.java(Rotating.class, sandbox.output())).run().assertSilent();

        List<String> lines = Files.readAllLines(calls);
        int reported = indexOf("\"rotated=", lines);
        int freed = indexOf("ftruncate.*/rings", lines);
        assertSyncedBefore(
                reported,
                lines,
                "chunk-000001/ring-\\d+",
                "chunk-000001/metadata",
                "chunk-000001",
                "traces/[^/]+",
                "traces");
        assertSyncedBefore(freed, lines, "chunk-000002/ring-\\d+", "chunk-000002", "summary.txt");
        assertThat(lines.get(indexOf("fdatasync.*chunk-000001/ring", lines))).contains("<ringmark-sync>");
    }

    static final class Rotating {
        public static void main(String[] args) throws Exception {
            try (Recording recording = Recording.start(Path.of(args[0]))) {
                Counting.COUNT.mark(0);
                recording.rotate();
                Program.report("rotated", true);
                Counting.COUNT.mark(1);
            }
        }
    }

    @Test
    void aSnapshotAndAnExportAreSyncedBeforeTheyHaveTheirNames() throws Exception {
        traced(sandbox.java(Counting.class, 10).recordingItself().env("RINGMARK_WHEN_FULL", "overwrite"))
                .run()
                .assertSilent();
        List<String> lines = Files.readAllLines(calls);
        assertSyncedBefore(
                indexOf("rename.*\\.snapshot-000001\", ", lines), lines, "ring-\\d+", "metadata", "snapshot-000001");
        assertSyncedBefore(indexOf("ftruncate.*/rings", lines), lines, "traces/[^/]+");

        traced(sandbox.tool("export", sandbox.output(), "-o", "out/trace.json"))
                .run()
                .assertStatus(0);
        lines = Files.readAllLines(calls);
        assertSyncedBefore(indexOf("rename.*trace.json", lines), lines, "ringmark-tmp-\\d+/new");
        assertSyncedBefore(lines.size(), lines, "/out");
    }

    @Test
    void aRelayAcknowledgesOnlyWhatItHasSynced() throws Exception {
        RelayRig rig = new RelayRig(sandbox);
        Child relay = traced(rig.relay()).start();
        relay.awaitMessage("; ");
        String port = relay.messages().replaceFirst("(?s).*ready on \\S+:(\\d+),.*", "$1");
        rig.sending(sandbox.java(Counting.class, 100_000), port).run().assertStatus(0);

        // The last frame of all is an acknowledgement, and it covers everything.
        List<String> lines = Files.readAllLines(calls);
        int lastAck = lastIndexOf("write\\(\\d+<(socket|TCP).*\"\\\\5\\\\0", lines);
        int lastWrite = lastIndexOf("writev?\\(.*/ring-\\d+>", lines);
        assertSyncedBefore(lastAck - lastWrite, lines.subList(lastWrite, lastAck), "ring-\\d+");
        assertSyncedBefore(lastAck, lines, "metadata", "\\.received", "chunk-000001", "summary.txt");
    }

    private Command traced(Command command) {
        return command.under(
                "strace",
                "-f",
                "-qq",
                "-y",
                "-Y",
                "--seccomp-bpf",
                "-o",
                calls.toString(),
                "-e",
                "trace=/^(fdatasync|ftruncate|rename.*|writev?)$");
    }

    private static void assertSyncedBefore(int end, List<String> lines, String... paths) {
        for (String path : paths) {
            assertThat(indexOf("fdatasync\\(\\d+<[^>]*" + path + ">", lines))
                    .as("the sync of %s", path)
                    .isLessThan(end);
        }
    }

    private static int indexOf(String pattern, List<String> lines) {
        return matches(pattern, lines).get(0);
    }

    private static int lastIndexOf(String pattern, List<String> lines) {
        return Collections.max(matches(pattern, lines));
    }

    private static List<Integer> matches(String pattern, List<String> lines) {
        Pattern wanted = Pattern.compile(pattern);
        List<Integer> found = IntStream.range(0, lines.size())
                .filter(i -> wanted.matcher(lines.get(i)).find())
                .boxed()
                .toList();
        assertThat(found).as("the calls like %s", pattern).isNotEmpty();
        return found;
    }
}
