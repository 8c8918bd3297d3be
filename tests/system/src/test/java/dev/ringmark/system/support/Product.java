package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged product under test, and the JDK that runs it. */
public final class Product {
    public static final Path CHECKOUT = property("ringmark.test.checkout");
    static final Path JDK = property("ringmark.test.jdk");
    public static final Path LIB = CHECKOUT.resolve("packaging/dist/target/lib");

    public static final Path TEST_CLASSES = property("ringmark.test.classes");
    public static final Path RECORDER_JAR = LIB.resolve("service/ringmark.jar");
    public static final Path API_JAR = LIB.resolve("service/ringmark-api.jar");
    public static final Path AGENT_JAR = LIB.resolve("agent/ringmark-agent.jar");

    private Product() {}

    /** What a service has on its class path. */
    public static String serviceClassPath() {
        return RECORDER_JAR + File.pathSeparator + API_JAR;
    }

    public static String java() {
        return JDK.resolve("bin/java").toString();
    }

    public static int javaVersion() throws IOException {
        Matcher version = Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(Files.readString(JDK.resolve("release")));
        assertThat(version.find()).as("%s names its version", JDK).isTrue();
        return Integer.parseInt(version.group(1));
    }

    /** Copies the launcher to a directory that has the jars but no sources, where it never finds a reason to build. */
    static Path installLauncher(Path home) throws IOException {
        assertThat(LIB.resolve("tools/ringmark-cli.jar"))
                .as("the packaged tools")
                .exists();
        Path link = home.resolve(CHECKOUT.relativize(LIB));
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, LIB);
        // Run through bash: a file that was just written cannot be executed while a concurrent fork holds it open.
        String launcher = Files.readString(CHECKOUT.resolve("ringmark"));
        String jar = "-jar \"$lib/tools/ringmark-cli.jar\"";
        assertThat(launcher).containsOnlyOnce(jar);
        Path copy = Files.copy(CHECKOUT.resolve("ringmark"), home.resolve("ringmark"));
        return Files.writeString(copy, launcher.replace(jar, "'" + SharedClasses.OPTION + "' " + jar));
    }

    private static Path property(String name) {
        try {
            return Path.of(Objects.requireNonNull(System.getProperty(name), name + " is not set; run mvn verify"))
                    .toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(name + " is wrong", e);
        }
    }
}
