package dev.ringmark.analysis.text;

import dev.ringmark.decoder.ValueVisitor;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** For outputs that show UUIDs, instants and durations as text, so that all format them the same way. */
public interface SpellingVisitor extends ValueVisitor {
    /** Receives a formatted value, in ASCII that needs no escaping for JSON or a terminal. */
    default void formatted(String plain) {
        label(plain);
    }

    @Override
    default void uuid(long high, long low) {
        formatted(new UUID(high, low).toString());
    }

    @Override
    default void instant(long epochSeconds, int nanos) {
        formatted(Instant.ofEpochSecond(epochSeconds, nanos).toString());
    }

    @Override
    default void duration(long seconds, int nanos) {
        formatted(Duration.ofSeconds(seconds, nanos).toString());
    }
}
