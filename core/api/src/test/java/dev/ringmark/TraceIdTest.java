package dev.ringmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceIdTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0af7c3d2e1b04a5968778695a4b3c2d1",
                " 0AF7C3D2E1B04A5968778695A4B3C2D1\n",
                "0af7c3d2-e1b0-4a59-6877-8695a4b3c2d1",
                "00-0af7c3d2e1b04a5968778695a4b3c2d1-1122334455667788-01",
                "01-0af7c3d2e1b04a5968778695a4b3c2d1-1122334455667788-01-more"
            })
    void eachSpellingGivesTheSameId(String text) {
        assertThat(TraceId.of(text))
                .isEqualTo(new TraceId(0x0af7c3d2e1b04a59L, 0x68778695a4b3c2d1L))
                .isEqualTo(TraceId.of(UUID.fromString("0af7c3d2-e1b0-4a59-6877-8695a4b3c2d1")))
                .hasToString("0af7c3d2e1b04a5968778695a4b3c2d1");
    }

    @Test
    void sixteenDigitsAreTheLowHalf() {
        assertThat(TraceId.of("fffffffffffffffe")).isEqualTo(new TraceId(0, -2));
    }

    @Test
    void noTextIsNoId() {
        assertThat(List.of(TraceId.of((String) null), TraceId.of(" "))).containsOnly(TraceId.NONE);
    }

    /** The values follow from trace-format.md, worked out apart from this code. */
    @ParameterizedTest
    @CsvSource({
        "req-17, e148e11351b6f935ec2e3795124d908b",
        "7, 86273f2cdeec17cb9c22a0934469840b",
        "größe😀, 376dfd87717ff74f16313fae992d2d5d",
        "0af7c3d2e1b04a5968778695a4b3c2dg, 94220d322daacb2f2d6bb6f41b86db5f"
    })
    void otherTextIsHashedAsSpecified(String text, String id) {
        assertThat(TraceId.of(text)).hasToString(id).isEqualTo(TraceId.of(" " + text + "\t"));
    }
}
