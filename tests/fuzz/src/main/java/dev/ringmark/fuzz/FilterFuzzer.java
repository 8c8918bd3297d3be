package dev.ringmark.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.filter.Filter;
import dev.ringmark.filter.Trigger;
import dev.ringmark.filter.ValueTest;
import dev.ringmark.format.FieldType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Any filter or trigger is refused with a message, or can be made ready for every type. */
public final class FilterFuzzer {
    private static final List<FieldType> TYPES = List.of(
            new FieldType.Int(Long.BYTES, true, false, 10),
            new FieldType.Int(Long.BYTES, false, false, 10),
            new FieldType.Real(Float.BYTES),
            new FieldType.Bool(),
            FieldType.TEXT,
            FieldType.Pair.DURATION);

    private FilterFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        Filter filter = unlessRefused(() -> Filter.parse(text));
        for (Filter.Comparison comparison : filter == null ? List.<Filter.Comparison>of() : filter.comparisons()) {
            for (FieldType type : TYPES) {
                ValueTest test = ValueTest.of(comparison, type);
                if (test != null) {
                    test.test(text);
                }
            }
        }
        unlessRefused(() -> Trigger.parseAll(text));
    }

    private static <T> @Nullable T unlessRefused(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException refused) {
            // A subclass, such as NumberFormatException, would be an accident.
            if (!refused.getClass().equals(IllegalArgumentException.class)) {
                throw refused;
            }
            return null;
        }
    }
}
