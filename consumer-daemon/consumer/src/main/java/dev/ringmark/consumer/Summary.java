package dev.ringmark.consumer;

import dev.ringmark.consumer.output.Spool;
import dev.ringmark.format.LossCause;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.rundir.KnownTypes;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;

/**
 * How a finished trace or a snapshot turned out.
 *
 * @param directory the directory that holds its chunks, or the snapshot's own
 * @param missing the events that were lost or skipped
 * @param bytes the size of its streams and metadata
 * @param intact false if a packet or a count of losses could not be written, or a ring was damaged
 */
public record Summary(
        Path directory, long events, Map<LossCause, Long> missing, long bytes, KnownTypes types, boolean intact) {

    public long lost() {
        return total(false);
    }

    public long skipped() {
        return total(true);
    }

    /** Whether something is missing that the recording's options do not explain. */
    public boolean isAlarming() {
        return !intact || lost() > missing.getOrDefault(LossCause.OVERWRITTEN, 0L);
    }

    /** One line: events, lost, skipped if any, bytes, where. */
    public String describe() {
        String relay = Spool.relayOf(directory);
        return events + (events == 1 ? " event, " : " events, ") + lost() + " lost" + causes(false) + ", "
                + (skipped() == 0 ? "" : skipped() + " skipped" + causes(true) + ", ")
                + ByteSizes.format(bytes) + (relay == null ? " in " + directory : " for the relay at " + relay);
    }

    private long total(boolean skips) {
        long total = 0;
        for (LossCause cause : LossCause.values()) {
            total += cause.isSkip() == skips ? missing.getOrDefault(cause, 0L) : 0;
        }
        return total;
    }

    private String causes(boolean skips) {
        StringJoiner causes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (LossCause cause : LossCause.values()) {
            long count = missing.getOrDefault(cause, 0L);
            if (count > 0 && cause.isSkip() == skips) {
                causes.add(count + " " + cause.label());
            }
        }
        return causes.toString();
    }
}
