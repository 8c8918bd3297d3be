package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.recording.Recording;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What services do to a library inside them, and what they must not get back from it. */
class HarmlessIT {
    private static final int EVENTS = 4000;
    private static final String PROPERTIES = """
            permission java.util.PropertyPermission "*", "read,write";
            permission java.lang.RuntimePermission "getenv.*";""";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aServiceThatReadsEveryFileOfTheRunDirectoryIsNotTakenForDead() throws Exception {
        Exit exit = sandbox.java(Backup.class).recorded().run().assertClean();

        assertThat(exit.summary().events()).isEqualTo(EVENTS);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(EVENTS));
    }

    @Test
    void norIsOneInAnotherContainer() throws Exception {
        Needs.program("unshare");
        String[] container = {"unshare", "--map-current-user", "--pid", "--fork", "--mount-proc"};
        assumeTrue(sandbox.command("true").under(container).run().status() == 0, "namespaces are not allowed");

        Exit exit = sandbox.java(Backup.class).under(container).recorded().run().assertClean();

        assertThat(exit.summary().events()).isEqualTo(EVENTS);
    }

    static final class Backup {
        public static void main(String[] args) throws IOException {
            for (int n = 0; n < EVENTS; n++) {
                Counting.COUNT.mark(n);
                if (n % 200 == 0) {
                    readAll(new File(System.getenv("RINGMARK_DIR")));
                    // Several of the consumer's looks.
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                }
            }
        }

        private static void readAll(File directory) {
            for (File entry : Objects.requireNonNullElse(directory.listFiles(), new File[0])) {
                try (InputStream in = Files.newInputStream(entry.toPath())) {
                    var unused = in.read();
                } catch (IOException aDirectoryOrGone) {
                    readAll(entry);
                }
            }
        }
    }

    @Test
    void aSpanMayOutliveTheRingsOfItsRecording() throws Exception {
        sandbox.java(LongSpan.class, sandbox.output()).run().assertSilent();

        assertThat(sandbox.read().totals()).isEqualTo(Totals.lossless(1));
    }

    static final class LongSpan {
        public static void main(String[] args) throws IOException {
            Recording recording = Recording.start(Path.of(args[0]));
            Span span = Counting.COUNT.span(1);
            recording.stop();
            span.fail("late");
            span.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLackOfHeapEndsNoThreadAndReachesNoHandler(boolean inProcess) throws Exception {
        Command service = sandbox.java(Glutton.class).jvm("-Xmx32m", "-XX:+UseSerialGC");
        Exit exit = (inProcess ? service.recordingItself().env("RINGMARK_MAX_SIZE", "1g") : service.recorded())
                .run()
                .assertStatus(0);

        assertThat(exit.reported("after")).contains("ringmark-control").isEqualTo(exit.reported("before"));
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(EVENTS));
    }

    static final class Glutton {
        static volatile Object[] hoard;

        public static void main(String[] args) {
            Thread.setDefaultUncaughtExceptionHandler(
                    (thread, failure) -> Runtime.getRuntime().halt(3));
            for (int n = 0; n < EVENTS / 2; n++) {
                Counting.COUNT.mark(n);
            }
            Program.report("before", ownThreads());
            exhaustHeap(TimeUnit.MILLISECONDS.toNanos(2500));
            for (int n = EVENTS / 2; n < EVENTS; n++) {
                Counting.COUNT.mark(n);
            }
            Program.report("after", ownThreads());
        }

        /** It takes whatever others let go of meanwhile. */
        static void exhaustHeap(long durationNs) {
            long startNs = System.nanoTime();
            for (int size = 1 << 16; System.nanoTime() - startNs < durationNs; ) {
                try {
                    Object[] more = new Object[size];
                    more[0] = hoard;
                    hoard = more;
                } catch (OutOfMemoryError full) {
                    size = size > 1 ? size / 2 : 1;
                }
            }
            hoard = null;
        }

        private static List<String> ownThreads() {
            return Thread.getAllStackTraces().keySet().stream()
                    .map(Thread::getName)
                    .filter(name -> name.startsWith("ringmark-"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", PROPERTIES, PROPERTIES + "permission java.lang.RuntimePermission \"*\";"})
    void aSecurityManagerGetsNothingThrownIntoTheService(String permissions) throws Exception {
        assumeTrue(Product.javaVersion() < 24, "this JDK has no security manager");
        Path policy = Files.writeString(
                sandbox.directory().resolve("policy"),
                "grant { permission java.io.FilePermission \"" + Product.LIB + "/-\", \"read\"; " + permissions + "};");

        Exit exit = sandbox.java(Everything.class)
                .jvm("-Djava.security.manager", "-Djava.security.policy=" + policy)
                .recordingItself()
                .run()
                .assertStatus(0);

        assertThat(exit.errors())
                .filteredOn(line -> line.startsWith("ringmark: "))
                .isNotEmpty()
                .allMatch(line -> line.contains("access denied"));
    }

    @Test
    void norDoesOneThatTrustsOnlyRingmark() throws Exception {
        assumeTrue(Product.javaVersion() < 24, "this JDK has no security manager");
        Path policy = Files.writeString(
                sandbox.directory().resolve("policy"),
                "grant codeBase \"file:" + Product.LIB + "/-\" { permission java.security.AllPermission; };"
                        + "grant { permission java.io.FilePermission \"" + Product.LIB + "/-\", \"read\"; " + PROPERTIES
                        + "};");

        sandbox.java(Everything.class)
                .jvm("-Djava.security.manager", "-Djava.security.policy=" + policy)
                .recorded()
                .run()
                .assertStatus(0);
    }

    static final class Everything {
        record Order(long id) {}

        public static void main(String[] args) {
            Marker marker = Marker.define("test:marker", "n %d");
            marker.mark(1);
            marker.span(1).close();
            Tracepoint.define("test:order", Order.class).emit(new Order(1));
            dev.ringmark.probe.Probes.attach("*", event -> {}).close();
        }
    }

    @Test
    void theClassLoaderThatUsesRingmarkFirstCanBeCollected() throws Exception {
        Exit exit = sandbox.java(Container.class, Product.TEST_CLASSES)
                .recordingItself()
                .run()
                .assertSilent();

        assertThat(exit.reported("collected")).isEqualTo("true");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1));
    }

    static final class Container {
        public static void main(String[] args) throws Exception {
            Program.report("collected", Program.isCollected(deploy(Path.of(args[0]))));
        }

        private static WeakReference<ClassLoader> deploy(Path classes) throws Exception {
            String name = "dev.ringmark.system.HarmlessIT$Application";
            ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}) {
                @Override
                public Class<?> loadClass(String wanted) throws ClassNotFoundException {
                    return wanted.equals(name) ? findClass(wanted) : super.loadClass(wanted);
                }
            };
            Thread starter = new Thread(
                    (Runnable) loader.loadClass(name).getConstructor().newInstance());
            starter.setContextClassLoader(loader);
            starter.start();
            starter.join();
            return new WeakReference<>(loader);
        }
    }

    public static final class Application implements Runnable {
        private static final InheritableThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();

        @Override
        public void run() {
            INHERITED.set(this);
            Marker.define("test:first", "").mark();
        }
    }

    @Test
    void aServiceInTheCLocaleTakesAnyOutput() throws Exception {
        Exit exit = sandbox.java(Counting.class, EVENTS)
                .under("env", "LC_ALL=C")
                .under(
                        "bash",
                        "-c",
                        "exec bash \"$0\" record -o traces/$'gr\\xc3\\xb6\\xc3\\x9fe' -- \"$@\"",
                        sandbox.launcher().toString())
                .run();
        sandbox.command("bash", "-c", "mv traces/$'gr\\xc3\\xb6\\xc3\\x9fe' traces/plain")
                .run()
                .assertSilent();

        assertThat(exit.assertStatus(0).errors()).singleElement().asString().contains(EVENTS + " events, 0 lost");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(EVENTS));
    }

    @Test
    void aHundredMistakesDoNotSilenceAFailure() throws Exception {
        Exit exit = sandbox.java(Careless.class, sandbox.output())
                .jvm("-Dringmark.native=false")
                .run()
                .assertStatus(0);

        assertThat(exit.errors()).hasSize(101).last().asString().contains("the counter clock was asked for");
    }

    static final class Careless {
        public static void main(String[] args) throws IOException {
            for (int i = 0; i < 150; i++) {
                Marker.define("test:wrong" + i, "%y").mark();
            }
            Recording.builder(Path.of(args[0]))
                    .option("clock", "counter")
                    .start()
                    .stop();
        }
    }
}
