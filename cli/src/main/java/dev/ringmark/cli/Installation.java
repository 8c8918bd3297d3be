package dev.ringmark.cli;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The files that are installed beside the tools, and what the launcher changed to run them. */
final class Installation {
    private static final String CALLER_LOCALE = "RINGMARK_CALLER_LC_ALL";

    private Installation() {}

    static String serviceClassPath() throws IOException {
        return jar("service/ringmark.jar") + File.pathSeparator + jar("service/ringmark-api.jar");
    }

    static Path demoJar() throws IOException {
        return jar("demo/ringmark-example-shop.jar");
    }

    static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    static void restoreCallerLocale(Map<String, String> environment) {
        String locale = environment.remove(CALLER_LOCALE);
        if (locale != null && locale.isEmpty()) {
            environment.remove("LC_ALL");
        } else if (locale != null) {
            environment.put("LC_ALL", locale);
        }
    }

    private static Path jar(String name) throws IOException {
        try {
            Path tools = Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path jar = tools.resolveSibling("..").resolve(name).normalize();
            if (!Files.isRegularFile(jar)) {
                throw new IOException(jar + " is missing; build it with: mvn package");
            }
            return jar;
        } catch (URISyntaxException e) {
            throw new IOException("cannot tell where Ringmark is installed: " + e.getMessage(), e);
        }
    }
}
