package dev.ringmark.cli.record;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The files that are installed beside the tools, and what the launcher changed to run them. */
public final class Installation {
    private static final String SET_ASIDE = "RINGMARK_CALLER_";
    private static final List<String> INTEGRATIONS = List.of("logback", "log4j", "jul", "opentelemetry");
    private static final Map<String, String> ALIASES = Map.of("log4j2", "log4j", "otel", "opentelemetry");

    private Installation() {}

    public static String serviceClassPath() throws IOException {
        return file("service/ringmark.jar") + File.pathSeparator + file("service/ringmark-api.jar");
    }

    static String compilerClassPath() throws IOException {
        return serviceClassPath() + File.pathSeparator + file("compiler/ringmark-compiler.jar");
    }

    /** Throws {@link IllegalArgumentException} for an unknown name. */
    static Path integrationJar(String written) throws IOException {
        String name = written.strip().toLowerCase(Locale.ROOT);
        name = ALIASES.getOrDefault(name, name);
        if (!INTEGRATIONS.contains(name)) {
            throw new IllegalArgumentException(
                    "\"" + written + "\" is not an integration; use " + String.join(", ", INTEGRATIONS));
        }
        return file("integrations/ringmark-" + name + ".jar");
    }

    public static Path demoJar() throws IOException {
        return file("demo/ringmark-example-shop.jar");
    }

    public static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    public static Path toolsJar() throws IOException {
        return file("tools/ringmark-cli.jar");
    }

    /** An argument file for {@code java}. */
    public static Path jvmOptions(String name) throws IOException {
        return file("jvm/" + name + ".options");
    }

    /** Takes a variable away from the tools' JVM. A recorded program gets the caller's value back. */
    public static void setAside(Map<String, String> environment, String variable) {
        environment.put(SET_ASIDE + variable, Objects.requireNonNullElse(environment.remove(variable), ""));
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

    private static Path file(String name) throws IOException {
        try {
            Path tools = Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path file = tools.resolveSibling("..").resolve(name).normalize();
            if (!Files.isRegularFile(file)) {
                throw new IOException(file + " is missing; build it with: mvn package");
            }
            return file;
        } catch (URISyntaxException e) {
            throw new IOException("cannot tell where Ringmark is installed: " + e.getMessage(), e);
        }
    }
}
