package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.Incident;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A snapshot is of the service's own instance and the agent's, and holds the events that JFR delivers late. */
class ProcessSnapshotIT {
    private static final String JVM = "gc,sleep";
    private static final String METHOD = "Incident::query";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig daemons = new DaemonRig(sandbox);

    @Test
    void theServicesSpanFiresUnderADaemonAndStartsTheAgentsIntervalToo() throws Exception {
        daemons.configure(
                "[box]",
                "output = traces",
                "when-full = overwrite",
                "jvm = " + JVM,
                "method = " + METHOD,
                "trigger = db:query over 200ms; jvm:sleep over 200ms if waiter == \"again\"",
                "trigger-interval = 1h");
        daemons.start();
        Child service = withAgent("again").start();
        Child.Pause done = service.awaitPause("done");
        assertHoldsTheIncident(awaitSnapshots("snapshot-000001"));

        assertTheSecondSleepArrives(service, done);
        assertThat(DaemonRig.recording(daemons.status(), "box")
                        .required("triggers")
                        .asLong())
                .isOne();
    }

    @Test
    void aPauseFiresUnderRecord() throws Exception {
        String trigger = "jvm:gc_pause over 1us if cause == \"System.gc()\"";
        Child record = sandbox.java(Incident.class)
                .recorded("--when-full", "overwrite", "--jvm", JVM, "-m", METHOD, "--trigger", trigger)
                .start();
        Child.Pause done = record.awaitPause("done");

        assertHoldsTheIncident(awaitSnapshots("snapshot-000001"));
        done.resume();
        assertThat(record.awaitExit().assertStatus(0).errors())
                .filteredOn(line -> line.contains("triggered: "))
                .hasSize(2);
    }

    @Test
    void aProbeFiresInAServiceThatRecordsItself() throws Exception {
        Child service = recordingItself(withAgent(), "*::query over 200ms").start();
        Child.Pause done = service.awaitPause("done");

        assertHoldsTheIncident(awaitSnapshots("snapshot-000001"));
        done.resume();
        service.awaitExit().assertSilent();
    }

    @Test
    void theServicesSpanFiresWithoutAConsumerAndTheCommandWaitsForTheJvmToo() throws Exception {
        sandbox.tool(
                        "start",
                        "box",
                        "-o",
                        sandbox.output(),
                        "--when-full",
                        "overwrite",
                        "--jvm",
                        JVM,
                        "-m",
                        METHOD,
                        "--trigger",
                        "db:query over 200ms",
                        "--trigger-interval",
                        "1h")
                .run()
                .assertStatus(0);
        Child service = withAgent("again").start();
        Child.Pause done = service.awaitPause("done");
        assertHoldsTheIncident(awaitSnapshots("snapshot-000001"));

        assertTheSecondSleepArrives(service, done);
    }

    @Test
    void theApiTakesBothAndAShorterWaitFiresNothing() throws Exception {
        Child service = recordingItself(withAgent("snapshot"), "jvm:* over 1h").start();
        Child.Pause done = service.awaitPause("done");

        assertHoldsTheIncident(DaemonRig.find(sandbox.output(), "snapshot-000001"));
        done.resume();
        assertThat(service.awaitExit().assertSilent().number("snapshots")).isEqualTo(2);
        assertThat(DaemonRig.find(sandbox.output(), "metadata"))
                .as("with the last ones")
                .hasSize(4);
    }

    private void assertTheSecondSleepArrives(Child service, Child.Pause done) throws Exception {
        done.resume();
        service.awaitPause("again");
        String printed = sandbox.tool("snapshot", "box").run().assertClean().output();

        List<Path> snapshots = printed.lines().map(Path::of).toList();
        assertThat(snapshots).hasSize(2);
        assertThat(read(snapshots).named("jvm:sleep"))
                .map(sleep -> sleep.fields().get("waiter"))
                .containsExactly("main", "again");
    }

    private Command withAgent(Object... arguments) {
        return sandbox.java(Incident.class, arguments)
                .jvm("-javaagent:" + Product.AGENT_JAR, "-XX:TieredStopAtLevel=1");
    }

    private static Command recordingItself(Command service, String trigger) {
        return service.recordingItself()
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .env("RINGMARK_JVM", JVM)
                .env("RINGMARK_METHOD", METHOD)
                .env("RINGMARK_TRIGGER", trigger);
    }

    private List<Path> awaitSnapshots(String name) {
        return Patience.await("both snapshots")
                .until(() -> DaemonRig.find(sandbox.output(), name), found -> found.size() == 2);
    }

    private void assertHoldsTheIncident(List<Path> snapshots) throws IOException, InterruptedException {
        assertThat(read(snapshots).names())
                .contains("shop:order", "db:query", "com.shop.Incident::query", "jvm:gc_pause", "jvm:sleep");
    }

    private Trace read(List<Path> snapshots) throws IOException, InterruptedException {
        List<Event> events = new ArrayList<>();
        for (Path snapshot : snapshots) {
            Trace trace = sandbox.read(snapshot);
            assertThat(trace.losses()).isEmpty();
            events.addAll(trace.events());
        }
        return new Trace(events, Map.of(), Map.of());
    }
}
