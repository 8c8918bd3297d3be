package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** What a test needs from the machine. Without it the test is skipped, and says why. */
public final class Needs {
    private Needs() {}

    /** In CI a missing reader is a failure, since the suite would otherwise pass without checking a trace. */
    public static boolean hasOutsideReader(String program) {
        boolean installed = isInstalled(program);
        assertThat(installed || !"true".equals(System.getenv("CI")))
                .as("%s is installed, as CI requires", program)
                .isTrue();
        return installed;
    }

    /** For a test that is about nothing but that program. */
    public static void outsideReader(String program) {
        assumeTrue(hasOutsideReader(program), program + " is not installed");
    }

    public static void program(String program) {
        assumeTrue(isInstalled(program), program + " is not installed");
    }

    public static void virtualThreads() throws IOException {
        int version = Product.javaVersion();
        assumeTrue(version >= 21, "JDK " + version + " has no virtual threads; set ringmark.test.jdk to 21 or later");
    }

    private static boolean isInstalled(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }
}
