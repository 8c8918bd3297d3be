package dev.ringmark.spi;

import dev.ringmark.Level;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was given to a {@code define} besides the name and the fields, not yet checked.
 *
 * @param units by field name
 * @param resultFormat null unless one was given, like the next
 */
public record Attributes(
        Level level,
        String description,
        Map<String, String> units,
        @Nullable Duration threshold,
        @Nullable String resultFormat,
        @Nullable Class<?> resultClass) {}
