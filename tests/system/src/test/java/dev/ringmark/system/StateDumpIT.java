package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Attachment;
import dev.ringmark.Marker;
import dev.ringmark.StateDump;
import dev.ringmark.recording.Recording;
import dev.ringmark.ring.RingFile;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StateDumpIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void runsWhenARecordingStartsAndWhenItIsRegisteredDuringOne() throws Exception {
        Exit exit = sandbox.java(Starter.class, sandbox.directory()).run().assertStatus(0);

        assertThat(exit.onlyMessage()).contains("a state dump threw java.lang.AssertionError: no state");
        assertThat(sandbox.read(sandbox.directory().resolve("first")).column("what"))
                .containsExactly("early", "late");
        assertThat(sandbox.read(sandbox.directory().resolve("second")).column("what"))
                .containsExactly("late");
        assertThat(exit.number("earlyCalls")).isEqualTo(1);
    }

    @Test
    void runsWhenAnotherProcessAsksEvenAfterACallbackGotStuck() throws Exception {
        Child child = sandbox.java(Stuck.class).recorded().start();
        Child.Pause pause = child.awaitPause("ready");
        RingFile rings = attachToRings();

        rings.stateDumps().request();
        child.awaitOutput("stuck=true");
        rings.stateDumps().request();
        child.awaitOutput("dumps=2");
        sandbox.awaitEventsOnDisk(events -> events == 2);
        pause.resume();

        child.awaitExit().assertClean();
        assertThat(sandbox.read().column("n")).containsExactly(1L, 2L);
    }

    private RingFile attachToRings() throws IOException {
        List<Path> files = FileTrees.files(sandbox.runDirectory()).stream()
                .filter(file -> file.endsWith("rings"))
                .toList();
        assertThat(files).hasSize(1);
        try (FileChannel channel = FileChannel.open(files.get(0), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return RingFile.attach(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
        }
    }

    static final class Starter {
        private static final Marker STATE = Marker.define("test:state", "what %s");

        public static void main(String[] args) throws IOException {
            AtomicInteger earlyCalls = new AtomicInteger();
            StateDump.register(() -> {
                throw new AssertionError("no state");
            });
            Attachment early = StateDump.register(() -> {
                earlyCalls.incrementAndGet();
                STATE.mark("early");
            });
            Recording first = Recording.start(Path.of(args[0], "first"));
            StateDump.register(() -> STATE.mark("late"));
            first.stop();
            early.close();
            Recording.start(Path.of(args[0], "second")).stop();
            Program.report("earlyCalls", earlyCalls);
        }
    }

    /** Its first callback never returns from the first request. */
    static final class Stuck {
        public static void main(String[] args) throws IOException {
            Thread main = Thread.currentThread();
            StateDump.register(() -> {
                if (!Thread.currentThread().equals(main)) {
                    Program.report("stuck", true);
                    new Semaphore(0).acquireUninterruptibly();
                }
            });
            AtomicInteger dumps = new AtomicInteger();
            StateDump.register(() -> {
                Counting.COUNT.mark(dumps.incrementAndGet());
                Program.report("dumps", dumps);
            });
            Program.pause("ready");
        }
    }
}
