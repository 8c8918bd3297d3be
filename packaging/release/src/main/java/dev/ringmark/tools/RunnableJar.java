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

/** Unpacks the jars that it holds, once, and runs the tools from there. Services need those as files that last. */
public final class RunnableJar {
    private static final String PREFIX = "lib/";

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
        tools.loadClass("dev.ringmark.cli.Main")
                .getMethod("main", String[].class)
                .invoke(null, (Object) args);
    }

    private static Path unpacked(ZipFile jar) throws IOException {
        List<? extends ZipEntry> files = jar.stream()
                .filter(entry -> entry.getName().startsWith(PREFIX) && !entry.isDirectory())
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

    private static Path cache() throws IOException {
        Path given = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
        Path cache = given.isAbsolute()
                ? given
                : Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".cache");
        if (!cache.isAbsolute()) {
            throw new IOException("this user has no home directory");
        }
        return cache.resolve("ringmark");
    }
}
