package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Tracepoint;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The service's own shutdown hooks are recorded to their end. */
class ShutdownIT {
    private static final int HOOKS = 6;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource({"return, 0", "exit, 7", "signal, 143"})
    void slowHooksAreInTheServicesOwnTrace(String ending, int status) throws Exception {
        assertHooksRecorded(sandbox.java(SlowHooks.class, ending).recordingItself(), ending, status);
    }

    @Test
    void slowHooksAreInTheTraceOfTheRecordCommand() throws Exception {
        assertHooksRecorded(sandbox.java(SlowHooks.class, "signal").recorded(), "signal", 143);
    }

    @Test
    void slowHooksAreRecordedWhenAVirtualThreadExits() throws Exception {
        Needs.virtualThreads();
        assertHooksRecorded(sandbox.java(SlowHooks.class, "virtual").recordingItself(), "virtual", 7);
    }

    @Test
    void hooksThatBlockTheExitingThreadAreRecordedToTheirEnd() throws Exception {
        assertHooksRecorded(sandbox.java(SynchronizedHooks.class).recordingItself(), "return", 0);
    }

    @Test
    void aSlowHookThatStartsAfterRingmarksIsRecordedToItsEnd() throws Exception {
        sandbox.java(LastHookIsSlow.class).recordingItself().run().assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(3));
    }

    @Test
    void aRecordingThatCouldNeverBeFinishedIsRefused() throws Exception {
        String message = sandbox.java(FirstUseInHook.class)
                .recordingItself()
                .run()
                .assertStatus(0)
                .onlyMessage();

        assertThat(message).contains("not recording", "already shutting down");
        assertThat(sandbox.output()).doesNotExist();
        assertThat(sandbox.runDirectory()).doesNotExist();
    }

    @Test
    void aTraceIsFinishedAfterItsClassLoaderWasClosed() throws Exception {
        sandbox.java(ClosedLoader.class).recordingItself().run().assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(5));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void threadsThatStartDuringExitAndNeverEndDoNotKeepTheTraceOpen() throws Exception {
        sandbox.java(EndlessLateThreads.class).recordingItself().run().assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1));
    }

    private void assertHooksRecorded(Command command, String ending, int status) throws Exception {
        Child child = command.start();
        if (ending.equals("signal")) {
            child.awaitPause("running");
            child.signal("TERM");
        }

        assertThat(child.awaitExit().assertStatus(status).messages()).isEmpty();
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(1 + 2 * HOOKS));
        assertThat(trace.byThread()).hasSize(1 + HOOKS);
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    static final class SlowHooks {
        public static void main(String[] args) throws Exception {
            for (int i = 0; i < HOOKS; i++) {
                if (i == HOOKS / 2) {
                    // Ringmark's own hook is registered here, with hooks on both sides.
                    Counting.COUNT.mark(0);
                }
                long workNs = TimeUnit.MILLISECONDS.toNanos(50L * (1 + i * 5 % HOOKS));
                Runtime.getRuntime().addShutdownHook(new Thread(() -> work(workNs), "hook-" + i));
            }
            if (args[0].equals("exit")) {
                System.exit(7);
            } else if (args[0].equals("virtual")) {
                Runnable exit = () -> System.exit(7);
                Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
                ((Thread) start.invoke(null, exit)).join();
            } else if (args[0].equals("signal")) {
                Program.pause("running");
            }
        }

        private static void work(long durationNs) {
            Counting.COUNT.mark(1);
            LockSupport.parkNanos(durationNs);
            Counting.COUNT.mark(2);
        }
    }

    /** Joining one blocks the exiting thread, as does the end of any hook while the CPUs are busy. */
    static final class SynchronizedHooks extends Thread {
        private final long workNs;

        SynchronizedHooks(int index) {
            workNs = TimeUnit.MILLISECONDS.toNanos(100L * (1 + index));
        }

        @Override
        public synchronized void run() {
            SlowHooks.work(workNs);
        }

        public static void main(String[] args) {
            Counting.COUNT.mark(0);
            for (int i = 0; i < HOOKS; i++) {
                Runtime.getRuntime().addShutdownHook(new SynchronizedHooks(i));
            }
        }
    }

    /** Among so many, the one that the JVM starts last is almost never Ringmark's. Only that one runs. */
    static final class LastHookIsSlow extends Thread {
        private static int unstarted = 20_000;

        @Override
        public synchronized void start() {
            if (--unstarted == 0) {
                super.start();
            }
        }

        @Override
        public void run() {
            SlowHooks.work(TimeUnit.SECONDS.toNanos(4));
        }

        public static void main(String[] args) {
            Counting.COUNT.mark(0);
            for (int i = 0; i < unstarted; i++) {
                Runtime.getRuntime().addShutdownHook(new LastHookIsSlow());
            }
        }
    }

    /** As a build tool or an application server runs a program. */
    static final class ClosedLoader {
        public static void main(String[] args) throws IOException, ReflectiveOperationException {
            List<URL> classPath = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader = new URLClassLoader(classPath.toArray(new URL[0]), null)) {
                Method main = loader.loadClass(Application.class.getName()).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
            }
        }
    }

    /** Ends before the consumer has declared its types. */
    static final class Application {
        @SuppressWarnings("ArrayRecordComponent")
        record Nested(Integer n, byte[] bytes) {}

        record Rich(Nested nested, UUID id) {}

        public static void main(String[] args) throws Exception {
            Counting.main(new String[] {"3"});
            Tracepoint.define("test:rich", Rich.class)
                    .span(new Rich(new Nested(1, new byte[1]), new UUID(1, 2)))
                    .close();
        }
    }

    static final class EndlessLateThreads {
        public static void main(String[] args) {
            Counting.COUNT.mark(0);
            List<Thread> late = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                late.add(new Thread(new Semaphore(0)::acquireUninterruptibly));
            }
            Runtime.getRuntime().addShutdownHook(new Thread(() -> late.forEach(Thread::start)));
        }
    }

    static final class FirstUseInHook {
        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Counting.COUNT.mark(0)));
        }
    }
}
