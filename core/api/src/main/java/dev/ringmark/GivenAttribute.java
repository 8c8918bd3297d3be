package dev.ringmark;

import dev.ringmark.spi.Attributes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes that carry a value. They validate nothing, since only {@code define} can report without throwing. */
sealed interface GivenAttribute extends Attribute {
    record Description(@Nullable String text) implements GivenAttribute {}

    record Unit(@Nullable String field, @Nullable String unit) implements GivenAttribute {}

    record Operation(@Nullable List<String> fields) implements GivenAttribute {}

    record Threshold(@Nullable Duration least) implements GivenAttribute {}

    record Result(@Nullable String format, @Nullable Class<?> type) implements GivenAttribute {}

    /** A later attribute overrides an earlier one of its kind. Returns null if any attribute is null or holds null. */
    static @Nullable Attributes collect(@Nullable Attribute @Nullable [] attributes) {
        if (attributes == null) {
            return null;
        }
        Level level = Level.INFO;
        String description = "";
        Map<String, String> units = new LinkedHashMap<>();
        List<String> operation = List.of();
        Duration threshold = null;
        String resultFormat = null;
        Class<?> resultClass = null;
        for (Attribute attribute : attributes) {
            if (attribute instanceof Level given) {
                level = given;
            } else if (attribute instanceof Description given && given.text() != null) {
                description = given.text();
            } else if (attribute instanceof Unit given && given.field() != null && given.unit() != null) {
                units.put(given.field(), given.unit());
            } else if (attribute instanceof Operation given
                    && given.fields() != null
                    && !given.fields().contains(null)) {
                operation = given.fields();
            } else if (attribute instanceof Threshold given && given.least() != null) {
                threshold = given.least();
            } else if (attribute instanceof Result given && (given.format() != null || given.type() != null)) {
                resultFormat = given.format();
                resultClass = given.type();
            } else {
                return null;
            }
        }
        return new Attributes(level, description, units, operation, threshold, resultFormat, resultClass);
    }
}
