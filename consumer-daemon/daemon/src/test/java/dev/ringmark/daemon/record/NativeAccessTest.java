package dev.ringmark.daemon.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeAccessTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "25.0.3,    java,  -Xmx1g,                       true,  true",
        "24,        java,  -Xmx1g,                       '',    true",
        "23.0.2,    java,  -Xmx1g,                       '',    false",
        "1.8.0_402, java,  -Xmx1g,                       '',    false",
        "25.0.3,    javac, -Xmx1g,                       '',    false",
        "25.0.3,    java,  --illegal-native-access=deny, '',    false",
        "25.0.3,    java,  -Dringmark.native=false,      '',    false",
        "25.0.3,    java,  -Xmx1g,                       OFF,   false"
    })
    void onlyAJavaThatWouldWarnGetsTheOption(
            String version, String tool, String option, String setting, boolean granted) throws IOException {
        Files.writeString(home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
        Path file = Files.createFile(Files.createDirectory(home.resolve("bin")).resolve(tool));
        String link =
                Files.createSymbolicLink(home.resolve("alternative"), file).toString();
        ProcessBuilder program = new ProcessBuilder(link, option, "Main");
        program.environment().clear();
        program.environment().put("RINGMARK_NATIVE", setting);

        NativeAccess.grant(program);

        assertThat(program.command())
                .isEqualTo(
                        granted ? List.of(link, NativeAccess.OPTION, option, "Main") : List.of(link, option, "Main"));
    }
}
