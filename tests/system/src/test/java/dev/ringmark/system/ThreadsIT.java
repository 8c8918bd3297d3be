package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every event names its thread and keeps its place, however many threads there are. */
class ThreadsIT {
    /** The default plan's, whatever the number of threads. */
    private static final int RINGS = 288;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @ValueSource(strings = {"per-core", "per-thread"})
    void eachThreadKeepsItsOrderAndItsName(String buffers) throws Exception {
        sandbox.java(Writers.class, 100, 500)
                .recorded("--buffers", buffers)
                .run()
                .assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        assertThat(trace.byThread()).hasSize(100).allSatisfy((thread, events) -> {
            assertThat(events).hasSize(500).allMatch(event -> thread.equals("writer-" + event.number("writer")));
            Trace.assertCountsUp(events, 0);
        });
    }

    @ParameterizedTest
    @CsvSource({"per-core, 8", "per-thread, " + RINGS})
    void threadsThatComeAndGoShareBoundedStreams(String buffers, int maxStreams) throws Exception {
        sandbox.java(ComingAndGoing.class)
                .jvm("-Xmx16m", "-XX:ActiveProcessorCount=2")
                .recorded("--buffers", buffers)
                .run()
                .assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(5000));
        assertThat(trace.events())
                .allMatch(event ->
                        event.thread().equals("passing-" + event.number("n")) && event.tid() == event.number("id"));
        // A thread moves on to another ring when it meets the one that flushes its own.
        assertThat(FileTrees.eventStreams(sandbox.output())).hasSizeBetween(1, maxStreams);
    }

    @ParameterizedTest
    @ValueSource(strings = {"per-core", "per-thread"})
    void eventsOfThreadsThatParkOrEndReachTheDiskWhileTheProgramRuns(String buffers) throws Exception {
        Child record =
                sandbox.java(OnceEach.class).recorded("--buffers", buffers).start();
        Child.Pause quiet = record.awaitPause("quiet");

        sandbox.awaitEventsOnDisk(events -> events == 100);

        quiet.resume();
        record.awaitExit().assertClean();
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(100));
        assertThat(trace.byThread()).hasSize(100);
    }

    @Test
    void aHalfFilledPacketIsReadableWhileTheServiceRecordsItself() throws Exception {
        Child service =
                sandbox.java(Counting.class, 3, "quiet").recordingItself().start();
        Child.Pause quiet = service.awaitPause("quiet");

        sandbox.awaitEventsOnDisk(events -> events == 3);

        assertThat(sandbox.read().column("n")).containsExactly(0L, 1L, 2L);
        quiet.resume();
        service.awaitExit().assertSilent();
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(3));
    }

    @Test
    void aRenamedThreadHasItsNewNameFromItsNextEvent() throws Exception {
        sandbox.java(Renaming.class).recordingItself().run().assertSilent();

        List<Event> events = sandbox.read().events();
        Trace.assertCountsUp(events, 0);
        assertThat(events)
                .extracting(Event::thread)
                .containsExactly(
                        "first",
                        "first",
                        "größe \"😀\"",
                        "#" + events.get(0).tid(),
                        "a\uFFFDb",
                        "x".repeat(252) + "…",
                        "first");
    }

    @Test
    void aMillionVirtualThreadsNeedNoMoreMemoryOrStreams() throws Exception {
        Needs.virtualThreads();

        // All events together fit the rings, so a slow consumer loses none.
        sandbox.java(Virtual.class)
                .jvm("-Xmx32m")
                .recorded("--buffers", "per-thread")
                .run()
                .assertClean();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(Virtual.THREADS));
        assertThat(FileTrees.eventStreams(sandbox.output())).hasSizeLessThanOrEqualTo(RINGS);
        BitSet threads = new BitSet();
        sandbox.forEachEvent(event -> {
            long id = event.number("id");
            if (event.tid() != id || !event.thread().equals((Virtual.isNamed(id) ? "virtual-" : "#") + id)) {
                fail("the wrong thread: %s", event);
            }
            threads.set(Math.toIntExact(id));
        });
        assertThat(threads.cardinality()).isEqualTo(Virtual.THREADS);
    }

    static final class ComingAndGoing {
        static final Marker PASSING = Marker.define("test:passing", "n %d id %d");

        public static void main(String[] args) throws InterruptedException {
            for (int i = 0; i < 5000; i++) {
                int n = i;
                Thread thread =
                        new Thread(() -> PASSING.mark(n, Thread.currentThread().getId()), "passing-" + n);
                thread.start();
                thread.join();
            }
        }
    }

    static final class OnceEach {
        public static void main(String[] args) throws IOException {
            Semaphore end = new Semaphore(0);
            Program.startWriters(100, writer -> {
                Counting.COUNT.mark(writer);
                if (writer % 2 == 0) {
                    end.acquireUninterruptibly();
                }
            });
            Program.pause("quiet");
            end.release(50);
        }
    }

    static final class Renaming {
        public static void main(String[] args) {
            int n = 0;
            for (String name : List.of("first", "first", "größe \"😀\"", "", "a\0b", "x".repeat(300), "first")) {
                Thread.currentThread().setName(name);
                Counting.COUNT.mark(n++);
            }
        }
    }

    static final class Virtual {
        static final int THREADS = 1_000_000;
        static final Marker ONCE = Marker.define("test:once", "id #4u%d");

        static boolean isNamed(long id) {
            return id % 100 == 0;
        }

        public static void main(String[] args) throws Exception {
            ExecutorService executor = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            int atOnce = 1000;
            Semaphore room = new Semaphore(atOnce);
            for (int i = 0; i < THREADS; i++) {
                room.acquire();
                executor.execute(() -> {
                    long id = Thread.currentThread().getId();
                    if (isNamed(id)) {
                        Thread.currentThread().setName("virtual-" + id);
                    }
                    ONCE.mark(id);
                    room.release();
                });
            }
            room.acquire(atOnce);
        }
    }
}
