package dev.ringmark.system;

import java.math.BigDecimal;
import java.nio.CharBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Seeded templates and arguments, such as services log. */
final class RandomMessages {
    private static final int COUNT = 400;

    private RandomMessages() {}

    /** @param special arguments that only that library knows */
    static void log(LogsIT.Log log, List<String> anchors, Object... special) {
        Random random = new Random(14);
        List<String> pieces = new ArrayList<>(List.of("a", " ", "é", "\\", "\\\\", "{", "}", "'", "%s", "$1"));
        pieces.addAll(anchors);
        pieces.addAll(anchors);
        List<Object> values = new ArrayList<>(Arrays.asList(
                null,
                "text",
                "{}",
                "\\",
                7,
                -3L,
                Long.MAX_VALUE,
                (short) 2,
                (byte) 1,
                1.5,
                1e-7,
                Double.NaN,
                0.1f,
                'c',
                true,
                new BigDecimal("1.10"),
                Date.from(Instant.ofEpochSecond(1_700_000_000)),
                Instant.EPOCH,
                TimeUnit.DAYS,
                CharBuffer.wrap("buffered"),
                new int[] {1, 2},
                new char[] {'a'},
                new Object[] {new long[] {1}, new String[] {"x", null}},
                List.of(new int[] {1}),
                Map.of("k", List.of(1, 2)),
                Optional.of(1)));
        values.addAll(List.of(special));
        for (int message = 0; message < COUNT; message++) {
            String template = random.ints(1 + random.nextInt(8), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            log.info(
                    template,
                    random.ints(random.nextInt(5), 0, values.size())
                            .mapToObj(values::get)
                            .toArray());
        }
    }
}
