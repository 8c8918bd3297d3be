package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Attachment;
import dev.ringmark.Marker;
import dev.ringmark.StateDump;
import dev.ringmark.Tracepoint;
import dev.ringmark.probe.Capture;
import dev.ringmark.probe.Probes;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What probes do to a whole process: recordings, settings, class loaders and full stacks. */
class ProbesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aTracepointIsLiveExactlyWhileItHasAProbeOrARecording() throws Exception {
        Exit exit = sandbox.java(Switcher.class, sandbox.output()).run().assertClean();

        assertThat(exit.reported("live")).isEqualTo("[false, true, true, false, true, false]");
        assertThat(exit.reported("probed")).isEqualTo("[1, 2]");
        assertThat(sandbox.read().events())
                .extracting(event -> event.name() + " " + event.number("n"))
                .containsExactly("test:ping 2", "test:ping 3", "test:fed 5");
    }

    @Test
    void inStrictModeASecondAttachmentThrows() throws Exception {
        Exit exit =
                sandbox.java(Twice.class).jvm("-Dringmark.strict=true").run().assertStatus(1);

        assertThat(exit.reported("attached")).isEqualTo("true");
        assertThat(exit.errors().get(0)).contains("IllegalArgumentException", "test:ping", "attached there already");
    }

    @Test
    void switchedOffOrWithoutTheRecorderNothingAttachesAndNothingIsSaid() throws Exception {
        String apiAlone = Product.API_JAR + File.pathSeparator + Product.TEST_CLASSES;
        for (Command command : List.of(
                sandbox.java(Twice.class).env("RINGMARK_ENABLED", "false"),
                sandbox.java(Twice.class).jvm("-cp", apiAlone))) {
            Exit exit = command.recordingItself().run().assertSilent();

            assertThat(exit.reported("attached")).isEqualTo("false");
            assertThat(exit.reported("calls")).isEqualTo("[]");
            assertThat(exit.reported("capture")).startsWith("cannot capture events");
        }
    }

    @Test
    void aDroppedClassLoaderIsCollectedDuringARecordingAndUnderAGenericProbe() throws Exception {
        Path classes = Javac.compile(
                sandbox.directory().resolve("app"), Map.of("App.java", """
                import dev.ringmark.Tracepoint;

                public class App implements Runnable {
                    enum Kind { ONLY }
                    record Inner(Kind kind) {}
                    record Flat(long n) {}
                    record Deep(Inner inner) {}
                    static final Tracepoint<Flat> FLAT = Tracepoint.define("app:flat", Flat.class);
                    static final Tracepoint<Deep> DEEP = Tracepoint.define("app:deep", Deep.class);

                    public void run() {
                        try (var probe = FLAT.attach(flat -> DEEP.emit(new Deep(new Inner(Kind.ONLY))))) {
                            FLAT.emit(new Flat(1));
                        }
                    }
                }
                """), "-cp", Product.API_JAR.toString());

        Exit exit =
                sandbox.java(Container.class, classes).recordingItself().run().assertClean();

        assertThat(exit.reported("collected")).isEqualTo("[true, true]");
        assertThat(exit.number("probed")).isEqualTo(4);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-Xbatch"})
    void stackOverflowsLeaveRingsAndProbesWorking(String mode) throws Exception {
        Exit exit = sandbox.java(Diver.class, sandbox.output()).jvm(mode).run().assertStatus(0);

        assertThat(exit.messages())
                .hasSizeLessThanOrEqualTo(2)
                .allMatch(line -> line.contains("threw java.lang.StackOverflowError"));
        assertThat(exit.number("overflows")).isPositive();
        assertThat(exit.reported("callsAfter")).isEqualTo("[2, 3]");
        assertThat(exit.reported("idle")).isEqualTo("true");
        Set<Long> after = new HashSet<>();
        sandbox.forEachEvent(event -> {
            if (event.name().equals("test:count")) {
                after.add(event.number("n"));
            }
        });
        assertThat(after).hasSize(Diver.CALLS_AFTER);
    }

    record Ping(long n) {
        static final Tracepoint<Ping> PING = Tracepoint.define("test:ping", Ping.class);
    }

    static final class Switcher {
        private static final Marker FED = Marker.define("test:fed", "n %d");
        private static final List<Boolean> LIVE = new ArrayList<>();

        public static void main(String[] args) throws IOException {
            List<Long> probed = new ArrayList<>();
            Ping.PING.feed(FED, ping -> FED.mark(ping.n()));
            ping();
            Attachment probe = Ping.PING.attach(ping -> probed.add(ping.n()));
            Ping.PING.emit(new Ping(1));
            Recording pings = Recording.start(Path.of(args[0]), "test:ping");
            ping();
            probe.close();
            ping();
            pings.stop();
            ping();
            Recording fed = Recording.start(Path.of(args[0]), "test:fed");
            ping();
            fed.stop();
            ping();
            Program.report("live", LIVE);
            Program.report("probed", probed);
        }

        private static void ping() {
            LIVE.add(Ping.PING.enabled());
            Ping.PING.emit(new Ping(LIVE.size()));
        }
    }

    static final class Twice {
        public static void main(String[] args) {
            List<Object> calls = new ArrayList<>();
            Consumer<Ping> probe = calls::add;
            Program.report("attached", Ping.PING.attach(probe).isAttached());
            Ping.PING.attach(probe);
            Probes.attach("*", calls::add);
            StateDump.register(() -> calls.add("dump"));
            Ping.PING.emit(new Ping(1));
            Program.report("calls", calls);
            try {
                Capture.start("*").close();
            } catch (IllegalStateException e) {
                Program.report("capture", e.getMessage());
            }
        }
    }

    /** Deploys an application twice, and drops it each time. */
    static final class Container {
        private static final int MAX_COLLECTIONS = 20;

        public static void main(String[] args) throws Exception {
            AtomicLong probed = new AtomicLong();
            Probes.attach("app:*", event -> probed.addAndGet(event.values().size()));
            List<Boolean> collected = new ArrayList<>();
            for (int deployment = 0; deployment < 2; deployment++) {
                WeakReference<ClassLoader> loader = deploy(Path.of(args[0]));
                for (int i = 0; i < MAX_COLLECTIONS && !loader.refersTo(null); i++) {
                    System.gc();
                }
                collected.add(loader.refersTo(null));
            }
            Program.report("collected", collected);
            Program.report("probed", probed);
        }

        private static WeakReference<ClassLoader> deploy(Path classes) throws Exception {
            try (URLClassLoader loader =
                    new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
                ((Runnable) loader.loadClass("App").getConstructor().newInstance()).run();
                return new WeakReference<>(loader);
            }
        }
    }

    /** Fills its stack, and emits from each frame on the way back. */
    static final class Diver {
        static final int CALLS_AFTER = 1000;
        private static final int DIVES = 30;
        private static final int CALLS_A_DIVE = 200;
        private static final int[] CALLS = new int[2];
        private static int callsLeft;
        private static int overflows;

        public static void main(String[] args) throws Exception {
            Recording recording = Recording.start(Path.of(args[0]));
            Attachment typed = Ping.PING.attach(ping -> CALLS[0]++);
            Attachment generic = Probes.attach(
                    "test:ping", event -> CALLS[1] += event.values().size());
            Thread diver = new Thread(null, Diver::diveRepeatedly, "diver", 256 << 10);
            diver.start();
            diver.join();
            for (int n = 0; n < CALLS_AFTER; n++) {
                Counting.COUNT.mark(n);
            }
            Program.report("idle", typed.closeAndWait(Duration.ZERO) && generic.closeAndWait(Duration.ZERO));
            recording.stop();
        }

        private static void diveRepeatedly() {
            for (int i = 0; i < DIVES; i++) {
                callsLeft = CALLS_A_DIVE;
                shiftAndDive(i % 15, i);
            }
            Arrays.fill(CALLS, 0);
            Ping.PING.emit(new Ping(0));
            Ping.PING.span(new Ping(0)).close();
            Program.report("overflows", overflows);
            Program.report("callsAfter", Arrays.toString(CALLS));
        }

        private static long shiftAndDive(int frames, long padding) {
            if (frames > 0) {
                return shiftAndDive(frames - 1, padding + 1) + padding;
            }
            dive(padding % 2 == 0);
            return padding;
        }

        @SuppressWarnings("InfiniteRecursion")
        private static void dive(boolean spans) {
            try {
                dive(spans);
            } catch (StackOverflowError bottom) {
                // The way back starts here.
            }
            if (callsLeft-- > 0) {
                try {
                    if (spans) {
                        Ping.PING.span(new Ping(callsLeft)).close();
                    } else {
                        Ping.PING.emit(new Ping(callsLeft));
                    }
                } catch (StackOverflowError e) {
                    overflows++;
                }
            }
        }
    }
}
