package dev.ringmark.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdRangesTest {
    @Test
    void consecutiveIdsMakeARangeInAnyOrder() {
        assertThat(IdRanges.format(LongStream.of(14, 1, 9, 10, 10, 11, 12))).containsExactly("1,9-12,14");
        assertThat(IdRanges.format(LongStream.empty())).isEmpty();
    }

    @Test
    void moreThanAFieldHoldsIsSplitBetweenRangesAndReadsBack() {
        long first = 4_000_000_000L;
        long[] ids =
                LongStream.range(first, first + 3000).filter(id -> id % 3 != 0).toArray();

        List<String> texts = IdRanges.format(LongStream.of(ids));

        assertThat(texts).hasSizeGreaterThan(1).allMatch(text -> text.length() <= TextLayout.MAX_BYTES);
        IdRanges read = new IdRanges();
        texts.forEach(read::add);
        assertThat(LongStream.range(first - 1, first + 3001)
                        .filter(read::contains)
                        .toArray())
                .isEqualTo(ids);
    }
}
