package dev.ringmark.recorder.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ringmark.options.EventSelection;
import dev.ringmark.ring.RingChoice;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private final Properties properties = new Properties();

    @Test
    void aPropertyGoesBeforeItsVariable() {
        properties.put("ringmark.buffer.size", "1m");
        Settings settings = Settings.read(properties, Map.of("RINGMARK_BUFFER_SIZE", "2m", "RINGMARK_OUTPUT", "out"));

        assertThat(settings.options().storage().bufferBytes()).isEqualTo(1 << 20);
        assertThat(settings.output()).isEqualTo(Path.of("out"));
    }

    @Test
    void takesValuesAsPeopleAndTemplatesWriteThem() {
        Settings settings = Settings.read(
                properties,
                Map.of(
                        "RINGMARK_ENABLED", "Yes\r",
                        "RINGMARK_BUFFERS", "PER_THREAD",
                        "RINGMARK_EVENTS", "",
                        "RINGMARK_LABELS", " zone = a, tier=web,",
                        "RINGMARK_OUTPUT", "~/traces"));

        assertThat(settings.enabled()).isTrue();
        assertThat(settings.options().storage().buffers()).isEqualTo(RingChoice.PER_THREAD);
        assertThat(settings.options().events().names()).isEqualTo(EventSelection.ALL);
        assertThat(settings.labels()).isEqualTo("zone=a,tier=web");
        assertThat(settings.output()).isEqualTo(Path.of(System.getProperty("user.home"), "traces"));
    }

    @ParameterizedTest
    @CsvSource({
        "RINGMARK_ENABLED, maybe, is neither true nor false",
        "RINGMARK_BUFFERS, per-cpu, use per-core or per-thread",
        "RINGMARK_BUFFER_SIZE, 2g, is not between 64 KiB and 1 GiB",
        "RINGMARK_EVENTS, !, no pattern after it",
        "RINGMARK_LABELS, zone, is not key=value"
    })
    void aWrongValueIsRefusedUnderItsName(String variable, String value, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.read(properties, Map.of(variable, value)))
                .withMessageStartingWith(variable + " is wrong: ")
                .withMessageContaining(cause);
    }

    @Test
    void switchedOffItReadsNothingElse() {
        Settings settings = Settings.read(
                properties, Map.of("RINGMARK_ENABLED", "false", "RINGMARK_OUTPUT", "out", "RINGMARK_BUFFERS", "?"));

        assertThat(settings).isEqualTo(Settings.OFF);
    }

    @ParameterizedTest
    @CsvSource({
        "com.shop.Main --password secret, lib/a.jar:b.jar, Main",
        "/opt/my shop/shop-1.2.jar --password secret, /opt/my shop/shop-1.2.jar, shop-1.2",
        "shop/com.shop.Main, '', Main",
        "jdk.compiler/com.sun.tools.javac.launcher.Main src/Hello.java secret, a.jar, Hello",
        "'', '', java"
    })
    void theServiceIsNamedAfterItsProgramAndNeverItsArguments(String command, String classPath, String service) {
        properties.put("sun.java.command", command);
        properties.put("java.class.path", classPath);

        assertThat(Settings.read(properties, Map.of()).service()).isEqualTo(service);
    }
}
