package dev.ringmark.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Unpacks the jars that it holds, once, and launches the tools from there. Services need those as files that last. */
public final class RunnableJar {
    private static final String PREFIX = "lib/";

    /** There is one for each platform, and each takes from 35 to 110 MB. */
    private static final String DUCKDB = "lib/tools/libduckdb_java.so_";

    private RunnableJar() {}

    public static void main(String[] args) throws ReflectiveOperationException, IOException, URISyntaxException {
        Path home;
        try (ZipFile jar = new ZipFile(new File(RunnableJar.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()))) {
            home = unpacked(jar);
        } catch (IOException e) {
            System.err.println(
                    "ringmark: cannot unpack the tools: " + e + "; set XDG_CACHE_HOME to a directory of your own");
            System.exit(1);
            return;
        }
        // Never closed, since shutdown hooks load classes too.
        ClassLoader tools = new URLClassLoader(
                new URL[] {home.resolve("lib/tools/ringmark-cli.jar").toUri().toURL()},
                ClassLoader.getSystemClassLoader());
        Thread.currentThread().setContextClassLoader(tools);
        tools.loadClass("dev.ringmark.cli.launch.JarLauncher")
                .getMethod("main", String[].class)
                .invoke(null, (Object) args);
    }

    private static Path unpacked(ZipFile jar) throws IOException {
        List<? extends ZipEntry> files = jar.stream()
                .filter(entry -> entry.getName().startsWith(PREFIX) && !entry.isDirectory())
                .filter(entry -> !entry.getName().startsWith(DUCKDB) || entry.getName().equals(DUCKDB + platform()))
                .toList();
        CRC32 content = new CRC32();
        files.forEach(entry -> content.update((entry.getName() + entry.getCrc()).getBytes(UTF_8)));
        Path cache = cache();
        Path home = cache.resolve(
                RunnableJar.class.getPackage().getImplementationVersion() + "-" + Long.toHexString(content.getValue()));
        if (Files.isDirectory(home)) {
            return home;
        }
        Path draft = Files.createTempDirectory(Files.createDirectories(cache), ".unpacking");
        try {
            for (ZipEntry entry : files) {
                Path file = draft.resolve(entry.getName());
                Files.createDirectories(file.resolveSibling(""));
                try (InputStream in = jar.getInputStream(entry)) {
                    Files.copy(in, file);
                }
            }
            Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            try (Stream<Path> left = Files.walk(draft)) {
                for (Path path : left.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
            // Another command may have been quicker.
            if (!Files.isDirectory(home)) {
                throw e;
            }
        }
        return home;
    }

    /** As DuckDB names it. */
    private static String platform() {
        String system = System.getProperty("os.name");
        if (system.startsWith("Mac")) {
            return "osx_universal";
        }
        String processor = System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
        return (system.startsWith("Windows") ? "windows_" : "linux_") + processor;
    }

    private static Path cache() throws IOException {
        Path given = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
        // On Windows, Git's bash sets a HOME that is no path to Java.
        String home = File.separatorChar == '/' ? System.getenv("HOME") : null;
        Path cache = given.isAbsolute() ? given : Path.of(home == null ? System.getProperty("user.home") : home, ".cache");
        if (!cache.isAbsolute()) {
            throw new IOException("this user has no home directory");
        }
        return cache.resolve("ringmark");
    }
}
