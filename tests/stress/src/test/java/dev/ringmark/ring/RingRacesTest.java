package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.recorder.host.CallbackGuardRaces;
import dev.ringmark.recorder.writer.SpanEndRaces;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs jcstress briefly. For a long run, pass its options: {@code -Djcstress.options="-m default"}. */
class RingRacesTest {
    private static final String BRIEF = "-sc false -f 1 -fsm 1 -iters 2 -time 500 -af NONE -jvmArgs -XX:+UseSerialGC";

    /** A sample holds a ring, so the usual ten thousand at once would take too much memory. */
    private static final String FEW_AT_ONCE = "-strideSize 16 -strideCount 4";

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void noRaceHasAForbiddenOutcome(@TempDir Path temp) throws Exception {
        assumeTrue(
                Boolean.getBoolean("ringmark.test.slow") || System.getProperty("jcstress.options") != null,
                "slow; -Dringmark.test.slow runs it");
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "jcstress needs two cores");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-v"));
        command.addAll(List.of((FEW_AT_ONCE + " " + System.getProperty("jcstress.options", BRIEF)).split(" ")));
        Path log = temp.resolve("log");

        int status = new ProcessBuilder(command)
                .directory(temp.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        String output = Files.readString(log);
        assertThat(status).as(output).isZero();
        for (Class<?> races : List.of(RingRaces.class, CallbackGuardRaces.class, SpanEndRaces.class)) {
            for (Class<?> race : races.getClasses()) {
                assertThat(output).contains("[OK] " + race.getCanonicalName());
            }
        }
    }
}
