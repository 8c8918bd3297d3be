package dev.ringmark.consumer.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.options.MinFree;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskFloorTest {
    @Test
    void holdsInADirectoryWhoseNameTheLocaleLacks(@TempDir Path parent) throws Exception {
        ProcessBuilder java = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Check.class.getName(),
                parent.toUri() + "b%C3%BCro");
        java.environment().put("LC_ALL", "C");

        assertThat(new String(
                        java.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8))
                .contains("the disk is down to the");
    }

    static final class Check {
        public static void main(String[] args) throws IOException {
            Path directory = Files.createDirectory(Path.of(URI.create(args[0])));
            try {
                new DiskFloor(directory, new MinFree(1, Long.MAX_VALUE)).check();
            } finally {
                Files.delete(directory);
            }
        }
    }
}
