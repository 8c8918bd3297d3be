package dev.ringmark.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.decoder.Selection;
import dev.ringmark.system.support.Babeltrace;
import dev.ringmark.system.support.Babeltrace.Reading;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Sandbox;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Reads what LTTng records here and now. */
class LttngIT {
    private static final int ROUNDS = 50;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Apart from the sandbox, which reads its traces as Ringmark's. */
    @TempDir
    Path traces;

    @Test
    void matchesBabeltraceOnRotationsSnapshotsAndLosses() throws Exception {
        withLttng("""
                lttng create rotated --output "$1/rotated"
                lttng enable-channel -u small --subbuf-size 4096 --num-subbuf 64 --tracefile-size 16384
                lttng add-context -u -t vpid -t vtid -t procname -t ip
                lttng enable-event -u -c small 'probe:*'
                lttng start; ./probe 600; lttng rotate; ./probe 300; lttng destroy

                lttng create lossy --output "$1/lossy"
                lttng enable-channel -u tiny --buffers-pid --subbuf-size 4096 --num-subbuf 2 --read-timer 500000
                lttng enable-event -u -c tiny 'probe:*'
                lttng start; ./probe 20000; lttng destroy

                lttng create snapshots --snapshot --output "$1/snapshots"
                lttng enable-event -u 'probe:*'
                lttng start; ./probe 100; lttng snapshot record; ./probe 50; lttng snapshot record; lttng destroy
                """, traces).run().assertStatus(0);
        List<Path> sessions =
                Stream.of("rotated", "lossy", "snapshots").map(traces::resolve).toList();

        List<Reading> expected = Babeltrace.read(sandbox, sessions);

        List<Long> emitted = new ArrayList<>();
        for (int i = 0; i < sessions.size(); i++) {
            Reading ours = Babeltrace.readWithRingmark(sessions.get(i), new Selection());
            // Babeltrace gives no count for what a stream's first packet says was lost.
            assertThat(ours.lost()).isGreaterThanOrEqualTo(expected.get(i).lost());
            new Reading(ours.events(), expected.get(i).lost(), ours.lostPackets())
                    .assertSameAs(expected.get(i), sessions.get(i));
            emitted.add(ours.events().size() + ours.lost());
        }
        assertThat(emitted).containsExactly(900L, 20_000L, 150L);
        assertThat(sandbox.reader("print", "--filter", "phase == \"busy\" && address == 2", sessions.get(0))
                        .assertSilent()
                        .output()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.matches(".* probe\\[\\d+] probe probe:values small=-2 wide=0xfffffffffffffffd .*"
                        + " text=\"two\\\\nlines\\\\u001b\\[2J\" .* \\| cpu=\\d+ ip=\\d+"));
    }

    @Test
    void aServicesEventsSitAmongThoseOfACProgram() throws Exception {
        Command service = sandbox.java(Asker.class).recordingItself();
        withLttng(service, """
                lttng create merged --output "$1"
                lttng enable-event -u probe:echo
                lttng start; "${@:2}"; lttng destroy
                """, traces).run().assertStatus(0);

        Exit printed = sandbox.reader("print", sandbox.output(), traces).assertSilent();

        assertThat(printed.output().lines().map(line -> line.replaceAll(".* (ask|probe:echo) n.(\\d+).*", "$1 $2")))
                .isEqualTo(IntStream.range(0, ROUNDS)
                        .boxed()
                        .flatMap(n -> Stream.of("ask " + n, "probe:echo " + n))
                        .toList());
    }

    private Command withLttng(String script, Path output) {
        return withLttng(sandbox.command(), script, output);
    }

    private static Command withLttng(Command rest, String script, Path output) {
        Needs.outsideReader("lttng");
        Needs.outsideReader("gcc");
        return rest.under("bash", Babeltrace.SCRIPTS.resolve("with-lttng").toString(), script, output.toString());
    }

    /** Takes turns with the C program, far enough apart for the error in each tracer's offset from the wall clock. */
    static final class Asker {
        private static final Marker ASK = Marker.define("ask", "n %d");

        public static void main(String[] args) throws Exception {
            Process probe = new ProcessBuilder("./probe").start();
            try (BufferedWriter questions = probe.outputWriter(UTF_8);
                    BufferedReader answers = probe.inputReader(UTF_8)) {
                for (int n = 0; n < ROUNDS; n++) {
                    ASK.mark(n);
                    Thread.sleep(2);
                    questions.append(n + "\n").flush();
                    Objects.requireNonNull(answers.readLine());
                    Thread.sleep(2);
                }
            }
            System.exit(probe.waitFor());
        }
    }
}
