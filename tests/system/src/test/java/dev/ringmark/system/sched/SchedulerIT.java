package dev.ringmark.system.sched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.shop.Searching;
import dev.ringmark.system.DaemonRig;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --kernel}, against the real kernel. */
class SchedulerIT {
    private static final String[] NOBODY = {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final DaemonRig rig = new DaemonRig(sandbox);

    @BeforeAll
    static void needsPerfEvents() throws Exception {
        try (Sandbox trial = new Sandbox()) {
            List<String> errors = trial.tool("record", "--kernel", "sched", "-o", trial.output(), "--", "true")
                    .run()
                    .errors();
            assumeTrue(errors.stream().noneMatch(line -> line.contains("refuses perf_event_open")), errors.toString());
        }
    }

    @Test
    void spansOfOldAndNewThreadsHaveTheirSwitchesInEveryChunk() throws Exception {
        Child record = onOneCpu(service("block", "short", "spin"))
                .recorded("--kernel", "sched", "--threshold", "test:block=1ns", "--rotate-every", "1s")
                .start();
        awaitReader(record);
        long pid = record.awaitPause("step-0").process().pid();
        List<String> kernelIds = List.of(new File("/proc/" + pid + "/task").list());
        resume(record, 0, 2);
        Patience.await("a second chunk")
                .until(() -> DaemonRig.find(sandbox.output(), "ring-000").size() > 1);
        resume(record, 3, 3);
        assertThat(record.awaitExit().assertClean().summary().lost()).isZero();

        Switches switches = new Switches(sandbox.read());
        switches.assertEachSpanHas("test:block", 1 + ScheduledService.SHORT_THREADS, "blocked");
        switches.assertEachSpanHas("test:spin", ScheduledService.SPINNERS, "preempted");
        switches.assertAlternate();
        assertThat(switches.gapsInCoverage()).isZero();
        assertThat(switches.all())
                .filteredOn(event -> event.thread().equals("main"))
                .allMatch(event -> kernelIds.contains(Long.toString(event.number("kernel_tid"))))
                .allMatch(event -> event.number("cpu") == firstCpu());
        assertThat(switches.all())
                .anyMatch(event -> event.tid() == 0 && event.thread().startsWith("ringmark-"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mount-proc", "--time --monotonic 5000"})
    void threadsAreMappedAcrossNamespaces(String more) throws Exception {
        Needs.program("unshare");
        String[] unshare = ("unshare --pid --fork --kill-child " + more).split(" ");
        assumeTrue(sandbox.command("true").under(unshare).run().status() == 0, "cannot make namespaces");
        Child record = service("block", "short")
                .under(unshare)
                .recorded("--kernel", "sched")
                .start();
        for (int step = 0; step <= 2; step++) {
            // Not awaitPause, since the program's process id means another process here.
            Path paused = sandbox.directory().resolve("step-" + step + ".paused");
            Patience.await("the pause").until(() -> Files.exists(paused));
            sandbox.awaitEventsOnDisk(events -> events > 0);
            Files.delete(paused);
        }
        record.awaitExit().assertClean();

        new Switches(sandbox.read()).assertEachSpanHas("test:block", 1 + ScheduledService.SHORT_THREADS, "blocked");
    }

    @Test
    void switchesAndLossesAddUpToTheKernelsOwnCount() throws Exception {
        rig.configure("[all]", "output = traces", "kernel = sched");
        stop(rig.start());
        Child service = onOneCpu(service("storm"))
                .jvm("-XX:+UseSerialGC", "-XX:-UseDynamicNumberOfCompilerThreads")
                .start();
        Child.Pause first = service.awaitPause("step-0");
        Patience.await("a thread of Ringmark's")
                .until(() -> threadNames(service).contains("ringmark"));
        long before = suspendAndCountSwitches(service);
        Child daemon = rig.start();
        sandbox.awaitEventsOnDisk(events -> events > 0);
        suspendAndCountSwitches(daemon);
        service.signal("CONT");
        first.resume();
        service.awaitPause("step-1");
        long after = suspendAndCountSwitches(service);
        daemon.signal("CONT");
        stop(daemon);

        Trace trace = sandbox.read();
        Switches switches = new Switches(trace);
        assertThat(trace.losses()).containsOnlyKeys("kernel_dropped");
        // Each switch takes a thread off a CPU, and it has come back as often.
        assertThat(switches.all().size() + trace.totals().lost()).isEqualTo(2 * (after - before));
        long lastKeptNs = switches.all().get(switches.all().size() - 1).timeNs();
        assertThat(switches.coverage())
                .noneMatch(window -> window.instantNs("since") <= lastKeptNs && window.instantNs("until") > lastKeptNs);
    }

    @Test
    @Slow
    void aSecondDaemonGoesOnWithTheThreadsThatTheFirstKnew() throws Exception {
        rig.configure("[all]", "output = traces", "kernel = sched");
        Child first = rig.start();
        Child service = service("block", "block").start();
        awaitReader(service);
        resume(service, 0, 0);
        service.awaitPause("step-1");
        sandbox.tool("rotate", "all").run().assertStatus(0);
        first.signal("KILL");
        first.awaitExit();
        Child second = rig.start();
        second.awaitMessage("lacks the kernel's events of the time without a consumer");
        resume(service, 1, 2);
        service.awaitExit().assertSilent();
        second.awaitMessage("finished: ");

        Switches switches = new Switches(sandbox.read());
        switches.assertEachSpanHas("test:block", 2, "blocked");
        assertThat(switches.gapsInCoverage()).isOne();
    }

    @Test
    void snapshotsReachToTheirOwnTimeAndCountEachSwitchOnce() throws Exception {
        Child service = service("block", "block", "storm").start();
        service.awaitPause("step-0");
        rig.configure();
        rig.start();
        sandbox.tool(
                        "start",
                        "flight",
                        "-o",
                        sandbox.output(),
                        "--kernel=sched",
                        "--when-full=overwrite",
                        "--buffer-size=2m")
                .run()
                .assertStatus(0);
        for (int step = 0; step < 2; step++) {
            resume(service, step, step);
            service.awaitPause("step-" + (step + 1));
            sandbox.tool("snapshot", "flight").run().assertStatus(0);
        }
        Switches both = new Switches(sandbox.read());
        both.assertEachSpanHas("test:block", 2, "blocked");
        both.assertAlternate();

        resume(service, 2, 2);
        service.awaitPause("step-3");
        Path wrapped = sandbox.directory().resolve("wrapped");
        sandbox.tool("snapshot", "flight", "-o", wrapped).run().assertStatus(0);
        Switches last = new Switches(sandbox.read(wrapped));
        assertThat(last.trace().losses()).containsKey("overwritten");
        assertThat(last.spans("test:block")).hasSize(2);
        assertThat(last.coverage().get(0).instantNs("since"))
                .as("where the coverage begins, once earlier switches are overwritten")
                .isGreaterThan(both.all().get(both.all().size() - 1).timeNs());
    }

    @Test
    void theAgentAndTheServicesOwnRingmarkShareOneCopy() throws Exception {
        Child service = service("block", "probed").start();
        service.awaitPause("step-0");
        Child record = sandbox.tool(
                        "record",
                        "--pid",
                        service.pid(),
                        "-o",
                        sandbox.output(),
                        "--kernel=sched",
                        "--method=Nap::take")
                .start();
        record.awaitMessage("ringmark: recording ");
        awaitCoverage();
        resume(service, 0, 1);
        service.awaitPause("step-2");
        record.signal("INT");
        assertThat(record.awaitExit().assertStatus(0).summaries()).hasSize(2);

        Switches switches = new Switches(sandbox.read());
        switches.assertEachSpanHas("test:block", 1, "blocked");
        switches.assertEachSpanHas("com.shop.Nap::take", 1, "blocked");
        switches.assertAlternate();
    }

    @Test
    void aVirtualThreadsIdIsNeverUsed() throws Exception {
        Needs.virtualThreads();
        Child record = service("virtual").recorded("--kernel", "sched").start();
        awaitReader(record);
        resume(record, 0, 1);
        record.awaitExit().assertClean();

        Switches switches = new Switches(sandbox.read());
        long tid = switches.spans("test:virtual").get(0).tid();
        assertThat(switches.all()).isNotEmpty().noneMatch(event -> event.tid() == tid);
        assertThat(switches.coverage()).isNotEmpty().noneMatch(window -> Switches.lists(window, tid));
    }

    @Test
    @Slow
    void anUnprivilegedUserWithFewDescriptorsGetsTheThreadsThatWriteEvents() throws Exception {
        Needs.program("prlimit");
        Needs.program("setpriv");
        assumeTrue(
                sandbox.command("chown", "65534", sandbox.directory()).run().status() == 0
                        && asNobody(sandbox.command("test", "-r", Product.RECORDER_JAR, "-a", "-x", Product.java()))
                                        .run()
                                        .status()
                                == 0
                        && Integer.parseInt(Files.readAllLines(Path.of("/proc/sys/kernel/perf_event_paranoid"))
                                        .get(0))
                                <= 2,
                "cannot record as another user");
        Child service = asNobody(service("crowd", "block", "block")).start();
        resume(service, 0, 0);
        service.awaitPause("step-1");
        int descriptors = 60 + 40 * Runtime.getRuntime().availableProcessors();
        Child record = asNobody(sandbox.command(
                        Product.java(),
                        "-XX:-UsePerfData",
                        "-jar",
                        Product.LIB.resolve("tools/ringmark-cli.jar"),
                        "record",
                        "--pid",
                        service.pid(),
                        "-o",
                        sandbox.output(),
                        "--kernel=sched"))
                .under("prlimit", "--nofile=" + descriptors, "--memlock=0")
                .start();
        record.awaitMessage("only those that write events are followed");
        record.awaitMessage("ringmark: recording ");
        assertMainThreadIsFollowedOnceItWrites(service, record);
    }

    @Test
    @Slow
    void threadsStopInheritingEventsAtTheLimit() throws Exception {
        Child service = service("crowd", "block", "block").start();
        service.awaitPause("step-0");
        int limit = ScheduledService.CROWD * Runtime.getRuntime().availableProcessors();
        Child record = sandbox.tool("record", "--pid", service.pid(), "-o", sandbox.output(), "--kernel=sched")
                .jvm("-Dringmark.kernel.max.events=" + limit)
                .start();
        record.awaitMessage("ringmark: recording ");
        awaitReader(service);
        resume(service, 0, 0);
        record.awaitMessage("only those that write events are followed");
        assertMainThreadIsFollowedOnceItWrites(service, record);
    }

    /** For a service whose steps 1 and 2 are {@code block}. */
    private void assertMainThreadIsFollowedOnceItWrites(Child service, Child record) throws Exception {
        resume(service, 1, 1);
        Patience.await("the main thread's coverage")
                .until(() -> printed("sched:coverage")
                        .anyMatch(
                                window -> printed("test:block").anyMatch(span -> Switches.lists(window, span.tid()))));
        resume(service, 2, 3);
        record.awaitExit().assertStatus(0);

        Trace trace = sandbox.read();
        Event firstEnd = new Switches(trace).spans("test:block").get(0);
        List<Event> later = trace.events().stream()
                .filter(event -> event.timeNs() > firstEnd.timeNs())
                .toList();
        Switches switches = new Switches(new Trace(later, trace.losses(), trace.skips()));
        switches.assertEachSpanHas("test:block", 1, "blocked");
        assertThat(switches.all()).noneMatch(event -> event.thread().equals("idle"));
    }

    @Test
    @Slow
    void theyPassThroughARelay() throws Exception {
        Child relay =
                sandbox.tool("relay", "--listen", "0", "-o", sandbox.output()).start();
        relay.awaitMessage("; ");
        Matcher port = Pattern.compile("ready on \\S+:(\\d+),").matcher(relay.messages());
        assertThat(port.find()).isTrue();
        Child service = service("short", "storm").start();
        service.awaitPause("step-0");
        Child record = sandbox.tool(
                        "record", "--pid", service.pid(), "--to", "127.0.0.1:" + port.group(1), "--kernel=sched")
                .start();
        record.awaitMessage("ringmark: recording ");
        awaitReader(service);
        resume(service, 0, 0);
        service.awaitPause("step-1");
        suspendAndCountSwitches(record);
        resume(service, 1, 1);
        service.awaitPause("step-2");
        record.signal("CONT");
        resume(service, 2, 2);
        Exit sent = record.awaitExit().assertStatus(0);

        Trace trace = sandbox.read();
        assertThat(trace.events()).hasSize((int) sent.summary().events());
        assertThat(trace.losses())
                .containsOnlyKeys("kernel_dropped")
                .containsValue(sent.summary().lost());
        assertThat(new Switches(trace).all()).anyMatch(event -> event.thread().equals("writer-0") && event.tid() != 0);
    }

    @Test
    void aRefusalFailsRecordAtOnce() throws Exception {
        Exit exit = refused(sandbox.tool("record", "--kernel=sched", "-o", sandbox.output(), "--", "touch", "ran"))
                .run();

        assertThat(exit.status()).isNotZero();
        assertThat(exit.onlyMessage()).contains("Permission denied", "kernel.perf_event_paranoid", "CAP_PERFMON");
        assertThat(sandbox.directory().resolve("ran")).doesNotExist();
    }

    @Test
    @Slow
    void aRefusalOfTheDaemonFailsStart() throws Exception {
        service().start().awaitPause("step-0");
        rig.start(refused(sandbox.tool("daemon")));

        Exit exit = sandbox.tool("start", "s", "--kernel=sched", "-o", sandbox.output())
                .run();

        assertThat(exit.status()).isNotZero();
        assertThat(String.join("\n", exit.errors())).contains("CAP_PERFMON", "s was not started");
    }

    @Test
    @Slow
    void explainFallsBackOnTheRunQueue() throws Exception {
        Child service = onOneCpu(service("spin")).start();
        service.awaitPause("step-0");
        Child explain = refused(sandbox.tool("explain", "--pid", service.pid(), "-d", "1h", "-o", sandbox.output()))
                .start();
        explain.awaitMessage("ringmark: recording ");
        resume(service, 0, 0);
        resume(service, 1, 1);

        assertThat(explain.awaitExit().errors())
                .filteredOn(line -> line.contains("CAP_PERFMON"))
                .singleElement()
                .asString()
                .contains("going on without context switches");
        assertThat(printed("sched:run_queue")).isNotEmpty();
    }

    @Test
    void runQueueWaitsAddUpToTheKernelsTotal() throws Exception {
        Child record =
                onOneCpu(service("wait")).recorded("--kernel", "run-queue").start();
        awaitReader(record);
        resume(record, 0, 0);
        Child.Pause last = record.awaitPause("step-1");
        Path task = Path.of("/proc/" + last.process().pid() + "/task");
        Path waiter = task.resolve(Files.readString(sandbox.directory().resolve("waiter")));
        // Its waits from before its first event may be under the name of the thread that started it.
        long unnamedNs = runQueueNs(sandbox.directory().resolve("schedstat-at-start"));
        Path schedstat = waiter.resolve("schedstat");
        Patience.await("the waits of a thread that is now parked")
                .untilAsserted(() -> assertThat(printed("sched:run_queue")
                                .filter(window -> window.thread().equals("waiter"))
                                .mapToLong(SchedulerIT::waitedIn)
                                .sum())
                        .isPositive()
                        .isBetween(runQueueNs(schedstat) - unnamedNs, runQueueNs(schedstat)));
        last.resume();
        record.awaitExit().assertClean();

        List<Event> windows = sandbox.read().named("sched:run_queue");
        assertThat(windows)
                .allSatisfy(window -> assertThat(waitedIn(window))
                        .isPositive()
                        .isLessThanOrEqualTo(window.instantNs("until") - window.instantNs("since")));
        assertThat(windows).anyMatch(window -> window.thread().equals("waiter") && window.tid() != 0);
    }

    @Test
    void aServiceThatDrainsItselfRefuses() throws Exception {
        Child service =
                service().recordingItself().env("RINGMARK_KERNEL", "sched").start();
        resume(service, 0, 0);

        assertThat(service.awaitExit().assertStatus(0).onlyMessage()).contains("kernel", "ringmark record");
        assertThat(sandbox.output()).doesNotExist();
    }

    private Command service(Object... steps) {
        return sandbox.java(ScheduledService.class, steps);
    }

    /** Nothing but the kernel's events is on disk before the first step. */
    private void awaitReader(Child program) throws IOException {
        program.awaitPause("step-0");
        sandbox.awaitEventsOnDisk(events -> events > 0);
    }

    /** For a recording that has other events from its start. */
    private void awaitCoverage() {
        Patience.await("the kernel's events")
                .until(() -> printed("sched:coverage").findAny().isPresent());
    }

    private Stream<Event> printed(String name) {
        try {
            return sandbox.printed(sandbox.output(), name).stream();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private Command refused(Command tool) {
        Needs.outsideReader("strace");
        return tool.under(
                "strace",
                "-f",
                "--seccomp-bpf",
                "-o",
                "/dev/null",
                "-e",
                "trace=perf_event_open",
                "-e",
                "inject=perf_event_open:error=EACCES");
    }

    private static void resume(Child program, int firstStep, int lastStep) throws IOException {
        for (int step = firstStep; step <= lastStep; step++) {
            program.awaitPause("step-" + step).resume();
        }
    }

    private static long waitedIn(Event window) {
        return Duration.parse((String) window.fields().get("waited")).toNanos();
    }

    private static void stop(Child daemon) throws Exception {
        daemon.signal("TERM");
        daemon.awaitExit().assertStatus(0);
    }

    private static Command asNobody(Command command) {
        return command.under(NOBODY);
    }

    @Test
    void explainSaysWhenAThreadWasPreemptedOrBlockedWithoutTheJvmKnowing() throws Exception {
        Child record = onOneCpu(sandbox.java(Searching.class, "ready", "park", "contended"))
                .recorded("--jvm", "gc,sleep", "--kernel", "sched")
                .start();
        Child.Pause ready = record.awaitPause("ready");
        awaitCoverage();
        ready.resume();
        record.awaitExit().assertStatus(0);

        assertThat(sandbox.reader("explain", sandbox.output(), "-e", "shop:victim")
                        .output())
                .containsPattern("Cause: \\S+ m?s \\(\\d+%\\) preempted, waiting for a CPU; also ")
                .contains("running time in shop:victim");
        assertThat(sandbox.reader("explain", sandbox.output(), "-e", "shop:search")
                        .output())
                .containsPattern("Cause: .* blocked with no wait that the JVM reported, in shop:search");
    }

    private static long runQueueNs(Path schedstat) throws IOException {
        return Long.parseLong(Files.readAllLines(schedstat).get(0).split(" ", -1)[1]);
    }

    private static Command onOneCpu(Command command) {
        Needs.program("taskset");
        return command.under("taskset", "-c", Integer.toString(firstCpu()));
    }

    private static int firstCpu() {
        try {
            Matcher allowed = Pattern.compile("Cpus_allowed_list:\\s*(\\d+)")
                    .matcher(String.join("\n", Files.readAllLines(Path.of("/proc/self/status"))));
            assertThat(allowed.find()).isTrue();
            return Integer.parseInt(allowed.group(1));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static String threadNames(Child process) throws IOException {
        StringBuilder names = new StringBuilder();
        for (Path thread : process.threads()) {
            names.append(Files.readAllLines(thread.resolve("comm")));
        }
        return names.toString();
    }

    /** Reading a thread's {@code syscall} file waits until a thread that is stopping has left its CPU. */
    private static long suspendAndCountSwitches(Child process) throws Exception {
        process.suspend();
        long switches = 0;
        for (Path thread : process.threads()) {
            Patience.await("the thread to leave its CPU")
                    .until(() -> !Files.readAllLines(thread.resolve("syscall")).contains("running"));
            List<String> status = Files.readAllLines(thread.resolve("status"));
            switches += ScheduledService.switchesIn(status, "voluntary")
                    + ScheduledService.switchesIn(status, "nonvoluntary");
        }
        return switches;
    }
}
