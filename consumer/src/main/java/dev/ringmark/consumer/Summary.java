package dev.ringmark.consumer;

import dev.ringmark.format.LossCause;
import dev.ringmark.ring.ByteSizes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * How a finished trace turned out.
 *
 * @param directory the directory that holds its chunks
 * @param bytes the size of its streams and metadata
 * @param eventNames the names of the event types that it declares
 * @param intact false if a packet or a count of losses could not be written, or a ring was damaged
 */
public record Summary(
        Path directory, long events, Map<LossCause, Long> losses, long bytes, List<String> eventNames, boolean intact) {

    public long lost() {
        long lost = 0;
        for (long count : losses.values()) {
            lost += count;
        }
        return lost;
    }

    /** One line: events, lost, bytes, where. */
    public String describe() {
        StringJoiner causes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (LossCause cause : LossCause.values()) {
            long count = losses.getOrDefault(cause, 0L);
            if (count > 0) {
                causes.add(count + " " + cause.label());
            }
        }
        return events + (events == 1 ? " event, " : " events, ") + lost() + " lost" + causes + ", "
                + ByteSizes.format(bytes) + " in " + directory;
    }
}
