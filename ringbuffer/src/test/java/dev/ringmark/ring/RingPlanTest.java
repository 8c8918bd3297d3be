package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RingPlanTest {
    @Test
    void theDefaultIsAFewLargeRingsAndManySmallOnes() {
        assertThat(RingPlan.forSize(RingPlan.DEFAULT_BYTES)).isEqualTo(new RingPlan(32, 512 << 10, 256, 64 << 10));
    }

    @Property(seed = "1")
    void usesAllButLessThanOneRingOfAnyAllowedSize(
            @ForAll @IntRange(min = RingPlan.MIN_BYTES, max = RingPlan.MAX_BYTES) int bytes) {
        RingPlan plan = RingPlan.forSize(bytes);

        assertThat(plan.largeRings() * plan.largeCapacity() + plan.smallRings() * plan.smallCapacity())
                .isBetween(bytes - plan.smallCapacity() + 1, bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "65536, 64 KiB",
        "64k, 64 KiB",
        "64m, 64 MiB",
        "' 64 MB ', 64 MiB",
        "64MiB, 64 MiB",
        "1.5g, 1.5 GiB",
        "7b, 7 bytes"
    })
    void readsSizesAsPeopleTypeThem(String typed, String shown) {
        assertThat(ByteSizes.format(ByteSizes.parse(typed))).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "big", "-1m", "1,5m", "64x", "63k", "1025m", "999999999999999999t"})
    void refusesOtherSizes(String typed) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RingPlan.forSize(ByteSizes.parse(typed)))
                .withMessageMatching(".*(is not a size|is not between 64 KiB and 1 GiB).*");
    }
}
