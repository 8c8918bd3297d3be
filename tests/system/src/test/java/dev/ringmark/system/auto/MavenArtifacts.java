package dev.ringmark.system.auto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;

/** Fetches libraries when a test runs, so that one test can try several versions of one. */
final class MavenArtifacts {
    private MavenArtifacts() {}

    /** Takes coordinates as {@code group:artifact:version}, and gives their jars with all that they need. */
    static String classPath(Sandbox sandbox, List<String> coordinates) throws IOException, InterruptedException {
        Path known = Files.createDirectories(Product.TEST_CLASSES.resolveSibling("libraries"))
                .resolve(UUID.nameUUIDFromBytes(coordinates.toString().getBytes(UTF_8))
                        .toString());
        if (!coordinates.isEmpty() && !Files.exists(known)) {
            Path directory = Files.createTempDirectory(sandbox.directory(), "maven");
            StringBuilder pom = new StringBuilder(
                    "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>test</artifactId><version>1</version><dependencies>");
            for (String artifact : coordinates) {
                pom.append(
                        "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
                                .formatted((Object[]) artifact.split(":", 3)));
            }
            Files.writeString(directory.resolve("pom.xml"), pom.append("</dependencies></project>"));
            Exit maven = sandbox.command(
                            "mvn",
                            "-B",
                            "-q",
                            "-f",
                            directory,
                            "-Dmdep.outputFile=" + directory.resolve("path"),
                            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath")
                    .env("JAVA_HOME", System.getProperty("java.home"))
                    .env(
                            "MAVEN_OPTS",
                            System.getenv().getOrDefault("MAVEN_OPTS", "")
                                    + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                    .run();
            assertThat(maven.status()).as(maven.output()).isZero();
            Path draft = Files.write(
                    Files.createTempFile(known.getParent(), "draft", null),
                    Files.readAllBytes(directory.resolve("path")));
            Files.move(draft, known, StandardCopyOption.ATOMIC_MOVE);
        }
        return coordinates.isEmpty() ? "" : Files.readString(known).strip();
    }
}
