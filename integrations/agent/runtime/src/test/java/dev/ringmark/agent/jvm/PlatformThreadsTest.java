package dev.ringmark.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PlatformThreadsTest {
    @Test
    void consecutiveIdsMakeARange() {
        assertThat(PlatformThreads.ranges(new TreeSet<>(List.of(1L, 9L, 10L, 11L, 13L, 14L, 20L))))
                .containsExactly("1,9-11,13-14,20");
    }

    @Test
    void noIdIsCutOffWhenThereAreMoreThanAFieldHolds() {
        List<Long> ids = LongStream.range(0, 2000)
                .map(i -> 4_000_000_000L + 2 * i)
                .boxed()
                .toList();

        List<String> texts = PlatformThreads.ranges(new TreeSet<>(ids));

        assertThat(texts).allMatch(text -> text.length() < 4096);
        assertThat(String.join(",", texts).split(",", -1))
                .extracting(Long::valueOf)
                .isEqualTo(ids);
    }
}
