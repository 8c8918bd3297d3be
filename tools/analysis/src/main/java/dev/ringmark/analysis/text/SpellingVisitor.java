package dev.ringmark.analysis.text;

import dev.ringmark.decoder.ValueVisitor;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** For outputs that show UUIDs, instants and durations as text, so that all spell them alike. */
public interface SpellingVisitor extends ValueVisitor {
    /** Takes one of them, in ASCII that JSON and terminals need no escape for. */
    default void spelled(String plain) {
        label(plain);
    }

    @Override
    default void uuid(long high, long low) {
        spelled(new UUID(high, low).toString());
    }

    @Override
    default void instant(long epochSeconds, int nanos) {
        spelled(Instant.ofEpochSecond(epochSeconds, nanos).toString());
    }

    @Override
    default void duration(long seconds, int nanos) {
        spelled(Duration.ofSeconds(seconds, nanos).toString());
    }
}
