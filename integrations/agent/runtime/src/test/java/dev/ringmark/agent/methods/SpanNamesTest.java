package dev.ringmark.agent.methods;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class SpanNamesTest {
    @Test
    void aNameThatTheJvmAllowsBecomesOneThatATraceDoes() {
        assertThat(SpanNames.fit("shop.CartKt::adds an\nitem")).isEqualTo("shop.CartKt::adds_an_item");

        String fitted = SpanNames.fit("\uD835\uDC00".repeat(200) + ".Cart::add");

        assertThat(fitted).startsWith("...\uD835\uDC00").endsWith(".Cart::add");
        assertThat(fitted.getBytes(StandardCharsets.UTF_8).length).isBetween(250, 255);
    }
}
