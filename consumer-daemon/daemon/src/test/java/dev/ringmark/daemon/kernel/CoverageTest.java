package dev.ringmark.daemon.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.TextLayout;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CoverageTest {
    @Test
    void neighboursMakeARange() {
        assertThat(Coverage.ranges(new long[] {1, 9, 10, 10, 11, 12, 14})).containsExactly("1,9-12,14");
        assertThat(Coverage.ranges(new long[0])).isEmpty();
    }

    @Test
    void aLongListIsSplitBetweenItems() {
        long[] ids = LongStream.range(0, 2000).map(i -> 4_000_000_000L + 2 * i).toArray();

        List<String> texts = Coverage.ranges(ids);

        assertThat(texts).hasSizeGreaterThan(1).allMatch(text -> text.length() <= TextLayout.MAX_BYTES);
        assertThat(String.join(",", texts))
                .isEqualTo(LongStream.of(ids).mapToObj(Long::toString).collect(Collectors.joining(",")));
    }
}
