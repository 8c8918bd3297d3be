package dev.ringmark.cli.record;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The files that are installed beside the tools, and what the launcher changed to run them. */
public final class Installation {
    private static final String SET_ASIDE = "RINGMARK_CALLER_";
    private static final List<String> INTEGRATIONS = List.of("logback", "log4j", "jul", "opentelemetry");
    private static final Map<String, String> ALIASES = Map.of("log4j2", "log4j", "otel", "opentelemetry");

    private Installation() {}

    public static String serviceClassPath() throws IOException {
        return jar("service/ringmark.jar") + File.pathSeparator + jar("service/ringmark-api.jar");
    }

    static String compilerClassPath() throws IOException {
        return serviceClassPath() + File.pathSeparator + jar("compiler/ringmark-compiler.jar");
    }

    /** Throws {@link IllegalArgumentException} for an unknown name. */
    static Path integrationJar(String written) throws IOException {
        String name = written.strip().toLowerCase(Locale.ROOT);
        name = ALIASES.getOrDefault(name, name);
        if (!INTEGRATIONS.contains(name)) {
            throw new IllegalArgumentException(
                    "\"" + written + "\" is not an integration; use " + String.join(", ", INTEGRATIONS));
        }
        return jar("integrations/ringmark-" + name + ".jar");
    }

    public static Path demoJar() throws IOException {
        return jar("demo/ringmark-example-shop.jar");
    }

    public static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /** Undoes the launcher's changes. An empty value stands for a variable that was not set. */
    static void restoreCallerEnvironment(Map<String, String> environment) {
        Map.copyOf(environment).forEach((key, value) -> {
            if (key.startsWith(SET_ASIDE)) {
                environment.remove(key);
                environment.compute(key.substring(SET_ASIDE.length()), (name, ours) -> value.isEmpty() ? null : value);
            }
        });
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
