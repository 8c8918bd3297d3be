package dev.ringmark.system;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Suspends a host's processes, as far as a test can. They are stopped, and {@code suspend.c} takes that time off their
 * monotonic clock, while the real wall clock, uptime and CPU counter go on. The relay is another host, and stays awake.
 */
class SuspendIT {
    private static final String COVERAGE = "jvm:wait_coverage";
    private static final long MILLISECOND_NS = 1_000_000;
    private static final long SLEEP_NS = 500 * MILLISECOND_NS;
    private static final long STEP_NS = TimeUnit.HOURS.toNanos(1);

    /** Of a sender's estimate of the relay's clock, on a busy machine. */
    private static final long RELAY_SLACK_NS = SLEEP_NS / 5;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig daemons = new DaemonRig(sandbox);
    private final Path library = sandbox.directory().resolve("suspend.so");
    private final Path shifts = sandbox.directory().resolve("shifts");

    @Test
    void everyEventHasItsWallClockTimeAfterASuspendAndAStepMovesNone() throws Exception {
        compileLibrary();
        int port = new RelayRig(sandbox).start().port();
        daemons.configure(
                "[local]",
                "output = chunks",
                "jvm = sleep",
                "buffer-size = 1m",
                "[web]",
                "to = " + port,
                "buffer-size = 1m",
                "[box]",
                "to = " + port,
                "when-full = overwrite",
                "buffer-size = 1m");
        Child daemon = daemons.start(onHost(daemons.daemon("--grace", "0")));
        Child service = onHost(sandbox.java(Ticking.class))
                .jvm("-javaagent:" + Product.AGENT_JAR, "-XX:TieredStopAtLevel=1")
                .env("RINGMARK_OUTPUT", "recovered")
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .env("RINGMARK_BUFFER_SIZE", "1m")
                .env("RINGMARK_CLOCK", "system")
                .start();
        service.awaitOutput("ticking");
        sandbox.awaitEventsOnDisk(events -> events > 40);
        Path chunks = sandbox.directory().resolve("chunks");
        awaitJvmEventsAfter(wallNs(), chunks);

        long stoppedNs = wallNs();
        suspend(service, daemon);
        long resumedNs = wallNs();
        awaitTickAfter(resumedNs);
        // The agent has a clock of its own, which must see the suspend apart from the step.
        awaitTimeAfter(resumedNs, chunks, COVERAGE, "until");
        setShifts(SLEEP_NS, STEP_NS);
        // The second flush is the last that may be misdated, so the third has sleeps to check.
        long flushedNs = wallNs();
        for (int flush = 0; flush < 3; flush++) {
            flushedNs = awaitJvmEventsAfter(flushedNs, chunks);
        }
        DaemonRig.kill(service);
        daemons.awaitFinishedTraces(chunks, 2);
        daemons.awaitFinishedTraces(sandbox.output(), 2);
        daemons.stop(daemon);
        sandbox.tool("recover").run().assertStatus(0);

        Trace local = sandbox.read(chunks);
        assertTicks(local, MILLISECOND_NS);
        assertSleeps(local, stoppedNs, resumedNs);
        assertTicks(sandbox.read(sandbox.directory().resolve("recovered")), MILLISECOND_NS);
        for (String recording : List.of("web", "box")) {
            assertTicks(sandbox.read(DaemonRig.find(sandbox.output(), recording).get(0)), RELAY_SLACK_NS);
        }
    }

    private void compileLibrary() throws IOException, InterruptedException {
        Needs.program("gcc");
        Path source = Product.CHECKOUT.resolve("tests/system/src/test/foreign/suspend.c");
        sandbox.command("gcc", "-O1", "-shared", "-fPIC", "-o", library, source, "-ldl", "-pthread")
                .run()
                .assertStatus(0);
        Files.write(shifts, new byte[2 * Long.BYTES]);
    }

    private Command onHost(Command command) {
        return command.env("LD_PRELOAD", library).env("CLOCKS_FILE", shifts);
    }

    /** The monotonic clock misses less than the whole stop, as it runs while a real machine freezes its processes. */
    private void suspend(Child... processes) throws IOException, InterruptedException {
        for (Child process : processes) {
            process.suspend();
        }
        TimeUnit.NANOSECONDS.sleep(SLEEP_NS + 200 * MILLISECOND_NS);
        setShifts(SLEEP_NS, 0);
        for (Child process : processes) {
            process.signal("CONT");
        }
    }

    private void setShifts(long missedNs, long stepNs) throws IOException {
        try (FileChannel file = FileChannel.open(shifts, READ, WRITE)) {
            file.map(FileChannel.MapMode.READ_WRITE, 0, 2 * Long.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .putLong(missedNs)
                    .putLong(stepNs);
        }
    }

    private void awaitTickAfter(long timeNs) {
        Patience.await("a tick after the suspend")
                .until(() -> sandbox.printed(sandbox.output(), "test:tick").stream()
                        .anyMatch(tick -> tick.number("wall") > timeNs));
    }

    /** Waits for a flush of JFR's with a sleep that began after that time, and returns how far the flush reaches. */
    private long awaitJvmEventsAfter(long timeNs, Path traces) {
        long startNs = awaitTimeAfter(timeNs, traces, "jvm:sleep", "start");
        return awaitTimeAfter(startNs, traces, COVERAGE, "until");
    }

    private long awaitTimeAfter(long timeNs, Path traces, String name, String field) {
        return Patience.await("a later " + name)
                .until(
                        () -> sandbox.printed(traces, name).stream()
                                .mapToLong(event -> event.instantNs(field))
                                .filter(ns -> ns > timeNs)
                                .min(),
                        OptionalLong::isPresent)
                .getAsLong();
    }

    /** Each tick lies between its own reading of the wall clock and the next tick's. */
    private static void assertTicks(Trace trace, long slackNs) {
        List<Event> ticks = trace.named("test:tick");
        assertThat(trace.losses()).isEmpty();
        assertThat(ticks.get(ticks.size() - 1).number("wall"))
                .as("after the step")
                .isGreaterThan(wallNs());
        for (int i = 0; i < ticks.size() - 1; i++) {
            assertThat(ticks.get(i).timeNs())
                    .as("tick %d", i)
                    .isBetween(trueTimeOf(ticks.get(i)) - slackNs, trueTimeOf(ticks.get(i + 1)) + slackNs);
        }
    }

    /**
     * Each starts between its two ticks. The agent learns of a suspend from its next reading of the clocks, which a
     * busy machine delays, so those between its readings around the suspend need only stay there. A coverage event
     * ends at a reading. The first after the resume may have been interrupted by the stop, so the second counts.
     */
    private static void assertSleeps(Trace trace, long stoppedNs, long resumedNs) {
        NavigableSet<Long> readingsNs = new TreeSet<>();
        trace.named(COVERAGE).forEach(coverage -> readingsNs.add(coverage.instantNs("until")));
        long unsureFromNs = readingsNs.lower(stoppedNs);
        long unsureUntilNs = readingsNs.higher(readingsNs.higher(resumedNs));
        List<Event> ticks = trace.named("test:tick");
        List<Long> startsNs = trace.named("jvm:sleep").stream()
                .map(sleep -> sleep.instantNs("start"))
                .filter(startNs -> startNs < readingsNs.last())
                .sorted()
                .toList();

        assertThat(startsNs).anyMatch(ns -> ns < unsureFromNs).anyMatch(ns -> ns > unsureUntilNs);
        for (int i = 0; i < Math.min(startsNs.size(), ticks.size() - 1); i++) {
            long fromNs = ticks.get(i).timeNs();
            long untilNs = ticks.get(i + 1).timeNs();
            if (untilNs > unsureFromNs && fromNs < unsureUntilNs) {
                fromNs = Math.min(fromNs, unsureFromNs);
                untilNs = Math.max(untilNs, unsureUntilNs);
            }
            assertThat(startsNs.get(i)).as("sleep %d", i).isBetween(fromNs - MILLISECOND_NS, untilNs);
        }
    }

    private static long trueTimeOf(Event tick) {
        return tick.number("wall") > wallNs() ? tick.number("wall") - STEP_NS : tick.number("wall");
    }

    private static long wallNs() {
        return Duration.between(Instant.EPOCH, Instant.now()).toNanos();
    }

    static final class Ticking {
        private static final Marker TICK = Marker.define("test:tick", "wall %ld");

        public static void main(String[] arguments) throws InterruptedException {
            System.out.println("ticking");
            for (int i = 0; i < 10_000; i++) {
                TICK.mark(Duration.between(Instant.EPOCH, Instant.now()).toNanos());
                Thread.sleep(20);
            }
        }
    }
}
