package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.recording.Ringmark;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Totals;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.loader.launch.JarLauncher;

/** Ringmark under the class loaders of containers. */
class CopiesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void twoCopiesInOneJvmAreBothRecordedAndOneCanBeShutDown() throws Exception {
        Child record =
                sandbox.java(Container.class).recorded("--buffer-size", "1m").start();
        Child.Pause both = record.awaitPause("both");
        RunDirectory run = RunDirectory.open(sandbox.runDirectory());
        // Each copy has by now tested the other's lock, which must not have dropped it.
        assertThat(run.instances()).hasSize(2);
        for (InstanceDirectory instance : run.instances()) {
            assertThat(instance.isAlive()).isTrue();
        }
        both.resume();
        Child.Pause one = record.awaitPause("one");
        Patience.await("the first copy's leaving").until(() -> run.instances().size() == 1);
        assertThat(run.instances().get(0).isAlive()).isTrue();
        one.resume();
        Exit exit = record.awaitExit().assertClean();

        assertThat(exit.reported("collected")).isEqualTo("true");
        assertThat(exit.summaries()).extracting(SummaryLine::events).containsExactly(3L, 7L);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(10));
    }

    @Test
    void aSpringBootJarRecordsItself() throws Exception {
        Path jar = sandbox.directory().resolve("boot-shop.jar");
        writeBootJar(jar);

        sandbox.command(Product.java(), "-jar", jar, 5).recordingItself().run().assertSilent();

        assertThat(sandbox.count()).isEqualTo(Totals.lossless(5));
        assertThat(sandbox.output().toFile().list()).singleElement().asString().startsWith("boot-shop-");
    }

    private static void writeBootJar(Path jar) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, JarLauncher.class.getName());
        manifest.getMainAttributes().putValue("Start-Class", Counting.class.getName());
        Path loader = Path.of(JarLauncher.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (OutputStream file = Files.newOutputStream(jar);
                JarOutputStream out = new JarOutputStream(file, manifest);
                JarFile loaderJar = new JarFile(loader.toFile())) {
            for (JarEntry entry : Collections.list(loaderJar.entries())) {
                if (!entry.getName().equals(JarFile.MANIFEST_NAME)) {
                    store(out, entry.getName(), loaderJar.getInputStream(entry).readAllBytes());
                }
            }
            store(out, "BOOT-INF/classes/", new byte[0]);
            for (Class<?> type : List.of(Counting.class, Program.class)) {
                String name = type.getName().replace('.', '/') + ".class";
                store(out, "BOOT-INF/classes/" + name, Files.readAllBytes(Product.TEST_CLASSES.resolve(name)));
            }
            for (Path library : List.of(Product.RECORDER_JAR, Product.API_JAR)) {
                store(out, "BOOT-INF/lib/" + library.getFileName(), Files.readAllBytes(library));
            }
        }
    }

    private static void store(JarOutputStream out, String name, byte[] bytes) throws IOException {
        JarEntry entry = new JarEntry(name);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        entry.setMethod(JarEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(bytes);
    }

    /** Deploys two applications, each with its own Ringmark, and undeploys the first. */
    static final class Container {
        public static void main(String[] args) throws Exception {
            URLClassLoader first = deploy();
            URLClassLoader second = deploy();
            count(first, 3);
            count(second, 3);
            call(first, Sweeping.class);
            call(second, Sweeping.class);
            Program.pause("both");
            first.loadClass(Ringmark.class.getName()).getMethod("shutdown").invoke(null);
            count(first, 100);
            first.close();
            WeakReference<ClassLoader> undeployed = new WeakReference<>(first);
            first = null;
            Program.report("collected", Program.isCollected(undeployed));
            Program.pause("one");
            count(second, 4);
        }

        private static URLClassLoader deploy() throws IOException {
            List<URL> classPath = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
            return new URLClassLoader(classPath.toArray(new URL[0]), null);
        }

        private static void count(ClassLoader application, int events) throws ReflectiveOperationException {
            call(application, Counting.class, Integer.toString(events));
        }

        private static void call(ClassLoader application, Class<?> program, String... arguments)
                throws ReflectiveOperationException {
            Method main = application.loadClass(program.getName()).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        }
    }

    /** Looks for dead instances at once, as each copy does a moment after it starts. */
    static final class Sweeping {
        public static void main(String[] args) throws IOException {
            RunDirectory.openConfigured().sweep();
        }
    }
}
