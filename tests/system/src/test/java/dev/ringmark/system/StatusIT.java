package dev.ringmark.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.system.DaemonPrograms.Steady;
import dev.ringmark.system.DaemonPrograms.Stepping;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Totals;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code status} and the metrics say, against what the trace turns out to hold. */
class StatusIT {
    private static final int EMITTED = 100_000;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);

    @Test
    void countersOfAnOverflowingRingAgreeWithTheTrace() throws Exception {
        rig.configure("[small]", "output = traces", "buffer-size = 64k", "sample = 50%");
        Child daemon = rig.start(rig.daemon("--metrics", 0));
        int port = Integer.parseInt(daemon.messages().replaceFirst("(?s).*:(\\d+)/metrics.*", "$1"));
        Child service = sandbox.java(Stepping.class, "a", 0, EMITTED)
                .env("RINGMARK_SERVICE", "a\"b\\c ü\u202e")
                .start();
        Child.Pause started = service.awaitPause("a-0");
        daemon.suspend();
        started.resume();
        Child.Pause written = service.awaitPause("a-" + EMITTED);

        JsonNode small = DaemonRig.recording(rig.status(), "small");
        long events = small.required("events").asLong();
        long lost = small.required("lost").asLong();
        long skipped = small.required("skipped").asLong();
        assertThat(List.of(events, lost, skipped)).allMatch(count -> count > 0);
        assertThat(events + lost + skipped).isEqualTo(EMITTED);
        assertThat(small.required("lost_by_cause").toString()).isEqualTo("{\"rings_full\":" + lost + "}");
        assertThat(small.required("ring_used_bytes")).isEqualTo(small.required("ring_capacity_bytes"));
        assertThat(sandbox.tool("status", "small").run().assertSilent().output())
                .startsWith("A daemon runs in ")
                .contains("small (daemon, from its config file) to " + sandbox.output(), " 100% ")
                .contains("a\"b\\\\c ü\\u202e[" + service.pid() + "] (rings_full " + "%,d".formatted(lost));

        daemon.signal("CONT");
        try (Socket stalled = new Socket(InetAddress.getLoopbackAddress(), port)) {
            stalled.getOutputStream().write("GET /metr".getBytes(UTF_8));
            List<String> metrics = get(port, "/metrics").lines().toList();
            assertThat(metrics).startsWith("HTTP/1.1 200 OK").contains("ringmark_daemon_errors_total 0");
            assertThat(sample(metrics, "events_total", "service=\"a\\\"b\\\\c ü\u202e\""))
                    .isEqualTo(events);
            assertThat(sample(metrics, "lost_events_total", "rings_full")).isEqualTo(lost);
            assertThat(sample(metrics, "skipped_events_total", "sampled_out")).isEqualTo(skipped);
            assertThat(get(port, "/")).startsWith("HTTP/1.1 404");
            written.resume();
            rig.awaitNoRings();
            rig.stop(daemon);
        }
        assertThat(sandbox.count())
                .isEqualTo(new Totals(events, Map.of("rings_full", lost), Map.of("sampled_out", skipped)));
    }

    @Test
    void showsEveryKindOfRecordingWithoutADaemonAndNeverADeadOneAsRecording() throws Exception {
        assertThat(sandbox.tool("status").run().assertSilent().output())
                .isEqualTo("No daemon runs in " + sandbox.runDirectory() + ".\nThere are no recordings.\n");
        Child own = sandbox.java(Steady.class, "own").recordingItself().start();
        Child record = sandbox.java(Counting.class, 7, "written").recorded().start();
        Child.Pause written = record.awaitPause("written");
        Patience.await("events").until(() -> Steady.returned(sandbox.directory().resolve("own")) > 0);

        JsonNode status = Patience.await("a rate")
                .until(
                        rig::status,
                        now -> DaemonRig.recording(now, "default")
                                        .required("events_per_second")
                                        .asLong()
                                > 0);
        JsonNode inProcess = DaemonRig.recording(status, "default");
        assertThat(inProcess.required("consumer").asText()).isEqualTo("service");
        assertThat(DaemonRig.states(inProcess)).containsExactly("recording");
        assertThat(DaemonRig.recording(status, "record").required("events").asLong())
                .isEqualTo(7);

        DaemonRig.kill(own);
        written.resume();
        record.awaitExit().assertClean();
        assertThat(sandbox.tool("status").run().output())
                .contains("default (in process)", "  leftover ", "'ringmark recover'")
                .doesNotContain("  recording ");
        assertThat(sandbox.tool("status", "defualt").run().assertStatus(1).onlyMessage())
                .endsWith("nearest: default");
        sandbox.tool("recover").run().assertSilent();
    }

    @Test
    void aServiceThatCannotRecordIsNamedByTheDaemonAndByStatus() throws Exception {
        Path run = Tmpfs.mount(sandbox, "size=1m").resolve("run");
        rig.configure("[large]", "output = traces");
        Child daemon = rig.start(rig.daemon().env("RINGMARK_DIR", run));
        Child service = sandbox.java(Counting.class, 1, "written")
                .env("RINGMARK_DIR", run)
                .start();

        daemon.awaitMessage("Counting[" + service.pid() + "] does not record for large: cannot create rings");
        assertThat(sandbox.tool("status").env("RINGMARK_DIR", run).run().output())
                .contains("Refused by Counting[" + service.pid() + "]: cannot create rings", "Recent errors")
                .contains("  daemon: Counting[", "  Counting[" + service.pid() + "]: not recording");
    }

    private static long sample(List<String> metrics, String name, String label) {
        List<String> lines = metrics.stream()
                .filter(line -> line.startsWith("ringmark_" + name + "{") && line.contains(label))
                .toList();
        assertThat(lines).as("%s with %s in %s", name, label, metrics).hasSize(1);
        return Long.parseLong(lines.get(0).substring(lines.get(0).lastIndexOf(' ') + 1));
    }

    private static String get(int port, String path) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
