package dev.ringmark.system.support;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A class data sharing archive of the tools, made once for a build and a JDK, since the tests start them hundreds of times. */
final class SharedClasses {
    static final Path TOOLS_JAR = Product.LIB.resolve("tools/ringmark-cli.jar");
    static final String OPTION = "-XX:SharedArchiveFile=" + archive();

    private SharedClasses() {}

    private static Path archive() {
        try {
            String build = Product.javaVersion() + "-"
                    + Files.getLastModifiedTime(TOOLS_JAR).toMillis();
            Path directory = Product.TEST_CLASSES.resolveSibling("shared-classes");
            Path archive = directory.resolve(build + ".jsa");
            // Several JVMs run the tests.
            try (FileChannel lock = FileChannel.open(Path.of(directory + ".lock"), CREATE, WRITE)) {
                var unused = lock.lock();
                if (!Files.exists(archive)) {
                    FileTrees.delete(Files.createDirectories(directory));
                    dump(Files.createDirectories(directory), archive);
                }
            }
            return archive;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void dump(Path directory, Path archive) throws IOException {
        Set<String> classes = new LinkedHashSet<>();
        Path loaded = directory.resolve("loaded");
        String service = Product.serviceClassPath() + File.pathSeparator + Product.TEST_CLASSES;
        List<String> record = List.of(
                "record", "-o", "traces", "--", Product.java(), "-cp", service, "dev.ringmark.system.Counting", "1");
        for (List<String> command : List.of(record, List.of("stats", "--format", "json", "traces"))) {
            List<String> words =
                    new ArrayList<>(List.of("-XX:DumpLoadedClassList=" + loaded, "-jar", TOOLS_JAR.toString()));
            words.addAll(command);
            java(directory, words);
            Files.readAllLines(loaded).stream()
                    .filter(line -> !line.contains(" source: "))
                    .forEach(line -> classes.add(line.replaceFirst(" id: \\d+$", "")));
        }
        for (Path jar : FileTrees.files(TOOLS_JAR.getParent())) {
            if (jar.getFileName().toString().matches("(ringmark-|picocli).*jar")) {
                classes.addAll(classesIn(jar));
            }
        }
        Files.write(loaded, classes);
        java(
                directory,
                List.of(
                        "-Xshare:dump",
                        "-XX:SharedClassListFile=" + loaded,
                        "-XX:SharedArchiveFile=" + archive,
                        "-cp",
                        TOOLS_JAR.toString()));
    }

    private static List<String> classesIn(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches("[^-]*\\.class"))
                    .map(name -> name.replace(".class", ""))
                    .toList();
        }
    }

    private static void java(Path directory, List<String> arguments) throws IOException {
        Path log = directory.resolve("log");
        ProcessBuilder java = new ProcessBuilder(
                Stream.concat(Stream.of(Product.java()), arguments.stream()).toList());
        java.environment().put("RINGMARK_DIR", directory.resolve("run").toString());
        Process process = java.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            Patience.await("java " + arguments).until(() -> !process.isAlive());
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        assertThat(process.exitValue()).as(Files.readString(log)).isZero();
    }
}
