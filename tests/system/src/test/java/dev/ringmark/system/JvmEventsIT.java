package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.shop.Programs;
import com.shop.VirtualWaits;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code record --jvm}. Each wait has a probe around it, whose span shows whether the wait has its true time. */
class JvmEventsIT {
    /** Between the trace's clock and JFR's. */
    private static final long SLACK_NS = 200_000;

    private static final String COVERAGE = "jvm:wait_coverage";

    private static final String[] OPTIONS = {
        "--jvm", "all,file=0", "-m", "Waiting::*, !*::main, !*::contend", "--clock", "system"
    };

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aProgramThatEndsAtOnceHasAllItsWaits() throws Exception {
        Path temporary = Files.createDirectory(sandbox.directory().resolve("tmp"));

        Exit exit = Unmarked.java(sandbox, Programs.Waiting.class)
                .jvm("-Djava.io.tmpdir=" + temporary)
                .recorded(OPTIONS)
                .run()
                .assertStatus(0);

        assertWaits(exit);
        assertThat(temporary).isEmptyDirectory();
        JsonNode slowest = new ObjectMapper()
                .readTree(sandbox.reader("explain", sandbox.output(), "-e", "*::lock", "--format", "json")
                        .assertSilent()
                        .output())
                .get("slowest")
                .get(0);
        assertThat(slowest.get("cause").textValue())
                .contains("in jvm:monitor_enter java.lang.Object, held by holder, in ");
        assertThat(slowest.at("/delays/0/owner/span").textValue()).endsWith("Waiting::hold");
        assertThat(slowest.at("/delays/0/owner/wait/name").textValue()).isEqualTo("jvm:park");
        assertThat(sandbox.reader("print", sandbox.output(), "-e", "jvm:sleep").output())
                .contains("waiter=\"main\"", "\n    at com.shop.Programs$Waiting.sleep:")
                .doesNotContain("frames=");
    }

    @Test
    void whatTheStreamDeliveredIsNotRepeatedAtTheEnd() throws Exception {
        Child service = Unmarked.java(sandbox, Programs.Waiting.class, "idle").start();
        Child.Pause pause = service.awaitPause("idle");
        Child record = Unmarked.attach(sandbox, service.pid(), sandbox.output(), OPTIONS);

        pause.resume();
        pause = service.awaitPause("idle-done");
        Patience.await("the stream")
                .until(() -> sandbox.reader("print", sandbox.output(), "-e", "jvm:file_force")
                        .output()
                        .contains("ledger"));
        Unmarked.detach(record);
        pause.resume();

        assertWaits(service.awaitExit().assertStatus(0));
    }

    @Test
    void onlyTheKindsAndDurationsThatAreAskedForAreRecordedBesideAnotherJfrRecording() throws Exception {
        Unmarked.java(sandbox, Programs.Waiting.class)
                .jvm("-XX:StartFlightRecording:settings=profile,filename=theirs.jfr")
                .recorded("--jvm", "Sleeps, park=1h, socket", "-x", "jvm:socket_*")
                .run()
                .assertStatus(0);

        Trace trace = sandbox.read();
        assertThat(trace.names()).filteredOn(name -> !name.equals(COVERAGE)).containsExactly("jvm:sleep");
        assertThat(trace.named(COVERAGE))
                .extracting(event -> Stream.of("monitor", "park", "sleep", "socket", "file")
                        .map(event.fields()::get)
                        .toList())
                .containsOnly(Arrays.asList(null, "PT1H", "PT0.001S", null, null));
        assertThat(sandbox.directory().resolve("theirs.jfr")).isNotEmptyFile();
    }

    @Test
    void aVirtualThreadsWaitsAreItsOwnOrAreSaidToBeUnseen() throws Exception {
        Needs.virtualThreads();
        Exit exit = Unmarked.java(sandbox, VirtualWaits.class)
                .recorded("--jvm", "monitor,park,sleep,socket,file=0", "-m", "VirtualWaits::lambda$start*")
                .run()
                .assertStatus(0);

        Trace trace = sandbox.read();
        List<String> unseen = List.of(trace.named(COVERAGE)
                .get(0)
                .fields()
                .get("unseen_on_virtual")
                .toString()
                .split(",", -1));
        Set<Long> platform = platformThreads(trace);
        for (String way : List.of("sleep", "park", "monitor_wait", "monitor_enter", "socket_read", "file_force")) {
            long thread = exit.number(way);
            assertThat(trace.named("jvm:" + way))
                    .as(way)
                    .filteredOn(event -> event.number("waiter_tid") == thread)
                    .hasSize(unseen.contains(way.replaceFirst("_.*", "")) ? 0 : 1);
            assertThat(platform).doesNotContain(thread);
        }
        assertThat(trace.named("jvm:park"))
                .extracting(event -> event.number("waiter_tid"))
                .contains(exit.number("pinned"));
        assertThat(platform).contains(exit.number("main"), exit.number("nameless"));
        assertThat(sandbox.reader("explain", sandbox.output(), "-n", 20).output())
                .contains("It ran on a virtual thread", "own time or unseen waits in");
    }

    @Test
    void aJvmWithoutJfrSaysSoAndRunsOn() throws Exception {
        Exit exit = Unmarked.java(sandbox, Programs.Once.class)
                .jvm("--limit-modules=java.instrument")
                .recorded("--jvm", "gc")
                .run();

        assertThat(exit.reported("results")).isEqualTo(Programs.RESULTS);
        assertThat(exit.messages()).anyMatch(message -> message.contains("need the module jdk.jfr"));
    }

    private void assertWaits(Exit service) throws Exception {
        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        assertThat(within(trace, "sleep", "jvm:sleep").fields().get("frames"))
                .asString()
                .contains("Programs$Waiting.sleep:");
        assertThat(within(trace, "park", "jvm:park").fields()).containsEntry("blocker", "java.lang.Object");
        assertThat(within(trace, "read", "jvm:socket_read").fields())
                .containsEntry("peer", "127.0.0.1:" + service.number("port"));
        assertThat(within(trace, "force", "jvm:file_force").fields()).containsEntry("path", "ledger");
        assertThat(within(trace, "collect", "jvm:gc_pause").fields()).containsEntry("cause", "System.gc()");
        assertThat(trace.named("jvm:safepoint"))
                .anyMatch(event -> event.fields().get("operation").toString().contains("Full"));
        assertThat(within(trace, "lock", "jvm:monitor_enter").fields())
                .containsEntry("owner", "holder")
                .containsEntry(
                        "owner_tid",
                        trace.named("com.shop.Programs$Waiting::hold").get(0).tid());
        assertThat(trace.events())
                .noneMatch(event -> String.valueOf(event.fields().get("waiter")).startsWith("ringmark-"));
        assertCovered(
                trace,
                trace.named("com.shop.Programs$Waiting::sleep").get(0),
                trace.named("com.shop.Programs$Waiting::force").get(1));
    }

    /** Without a gap, from the one event to the other. */
    private static void assertCovered(Trace trace, Event first, Event last) {
        Instant reached = Instant.ofEpochSecond(0, first.timeNs());
        for (Event covered : trace.named(COVERAGE)) {
            assertThat(Instant.parse((String) covered.fields().get("since"))).isBeforeOrEqualTo(reached);
            Instant until = Instant.parse((String) covered.fields().get("until"));
            reached = until.isAfter(reached) ? until : reached;
        }
        assertThat(reached).isAfter(Instant.ofEpochSecond(0, last.timeNs()));
    }

    private static Set<Long> platformThreads(Trace trace) {
        Set<Long> ids = new HashSet<>();
        for (Event covered : trace.named(COVERAGE)) {
            for (String range : covered.fields().get("platform_tids").toString().split(",", -1)) {
                String[] ends = range.split("-", -1);
                LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
                        .forEach(ids::add);
            }
        }
        return ids;
    }

    /** The one event of that name in the span of that method. */
    private static Event within(Trace trace, String method, String name) {
        List<Event> span = trace.named("com.shop.Programs$Waiting::" + method);
        List<Event> inside = trace.named(name).stream()
                .filter(event -> event.fields()
                        .getOrDefault("waiter_tid", span.get(0).tid())
                        .equals(span.get(0).tid()))
                .filter(event -> {
                    long startNs = event.instantNs("start");
                    long endNs = startNs
                            + Duration.parse((String) event.fields().get("duration"))
                                    .toNanos();
                    return startNs >= span.get(0).timeNs() - SLACK_NS
                            && endNs <= span.get(1).timeNs() + SLACK_NS;
                })
                .toList();
        assertThat(inside)
                .as("%s within %s, of %s", name, span, trace.named(name))
                .hasSize(1);
        return inside.get(0);
    }
}
