package dev.ringmark.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.options.JvmOptions.Kind;
import org.junit.jupiter.api.Test;

class JvmOptionsTest {
    @Test
    void aNamedKindWinsOverAllInAnyOrder() {
        JvmOptions options = JvmOptions.parse("Parks = 20 ms, all=2ms,");

        assertThat(options.thresholdsNs())
                .hasSize(Kind.values().length)
                .containsEntry(Kind.PARK, 20_000_000L)
                .containsEntry(Kind.GC, 2_000_000L);
        assertThat(options.wants(Kind.PARK, 19_999_999)).isFalse();
        assertThat(options.wants(Kind.PARK, 20_000_000)).isTrue();
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> JvmOptions.parse("locks")).hasMessageContainingAll("\"locks\"", "monitor");
        assertThatThrownBy(() -> JvmOptions.parse("gc=5")).hasMessageContaining("with a unit");
        assertThatThrownBy(() -> JvmOptions.parse(",")).hasMessageContaining("names no kind");
    }
}
