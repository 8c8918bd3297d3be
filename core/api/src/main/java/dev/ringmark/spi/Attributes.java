package dev.ringmark.spi;

import dev.ringmark.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The attributes passed to a {@code define}, not yet validated.
 *
 * @param units by field name
 * @param resultFormat null if none was given, as is {@code resultClass}
 */
public record Attributes(
        Level level,
        String description,
        Map<String, String> units,
        List<String> operation,
        @Nullable Duration threshold,
        @Nullable String resultFormat,
        @Nullable Class<?> resultClass) {}
