package dev.ringmark.relay.send;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is added to a trace's times to put them on the relay's clock.
 *
 * @param errorNs how far they may be from it afterwards
 */
record ClockCorrection(long offsetNs, long errorNs) {
    private static final String FILE = ".clock";
    private static final int MAX_FILE_BYTES = 64;
    private static final long NS_PER_SECOND = 1_000_000_000L;
    private static final String ENVIRONMENT = "\nenv {\n";

    /** Texts in the metadata have their line ends escaped, so none can look like this. */
    private static final Pattern CLOCK = Pattern.compile(
            "\nclock \\{\n[^}]*?uuid = \"([^\"]*)\";[^}]*?offset_s = (-?\\d{1,18};\n    offset = \\d{1,9});");

    /** No offset if the trace agrees with the relay within the error of measurement: its host's clock may be better. */
    static ClockCorrection measure(String metadata, RelayClock relay) throws IOException {
        long differenceNs = differenceNs(clockIn(metadata), relay);
        long errorNs = relay.errorAt(System.nanoTime());
        return Math.abs(differenceNs) <= errorNs
                ? new ClockCorrection(0, errorNs + Math.abs(differenceNs))
                : new ClockCorrection(differenceNs, errorNs);
    }

    /** All chunks of a trace share one clock, so the first correction stays, and drift adds to its error. */
    static ClockCorrection kept(Path trace, String metadata, RelayClock relay) throws IOException {
        ClockCorrection now = measure(metadata, relay);
        ClockCorrection first = read(trace.resolve(FILE));
        if (first != null) {
            long errorNs = now.errorNs + Math.abs(now.offsetNs - first.offsetNs);
            if (errorNs <= first.errorNs) {
                return first;
            }
            // With a margin, since each change causes the metadata to be sent again.
            now = new ClockCorrection(first.offsetNs, errorNs + errorNs / 4);
        }
        PrivateFiles.replace(trace.resolve(FILE), now.offsetNs + " " + now.errorNs);
        return now;
    }

    String applyTo(String metadata) throws IOException {
        Matcher clock = clockIn(metadata);
        long epochNs = epochOffsetNs(clock) + offsetNs;
        return (metadata.substring(0, clock.start(2)) + Math.floorDiv(epochNs, NS_PER_SECOND) + ";\n    offset = "
                        + Math.floorMod(epochNs, NS_PER_SECOND) + metadata.substring(clock.end(2)))
                .replace(
                        ENVIRONMENT,
                        ENVIRONMENT + "    ringmark_relay_offset_ns = " + offsetNs + ";\n    ringmark_relay_error_ns = "
                                + errorNs + ";\n");
    }

    /** For a trace from before a reboot, the best estimate is how far off the wall clock is now. */
    private static long differenceNs(Matcher clock, RelayClock relay) {
        if (clock.group(1).equals(String.valueOf(Platform.bootId()))) {
            return relay.offsetNs() - epochOffsetNs(clock);
        }
        return relay.offsetNs() - (ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime());
    }

    private static Matcher clockIn(String metadata) throws IOException {
        Matcher clock = CLOCK.matcher(metadata);
        if (!clock.find()) {
            throw new IOException("its metadata has no clock of Ringmark's");
        }
        return clock;
    }

    private static long epochOffsetNs(Matcher clock) {
        String both = clock.group(2);
        return Long.parseLong(both.substring(0, both.indexOf(';'))) * NS_PER_SECOND
                + Long.parseLong(both.substring(both.lastIndexOf(' ') + 1));
    }

    private static @Nullable ClockCorrection read(Path file) throws IOException {
        try {
            String[] numbers = PrivateFiles.readText(file, MAX_FILE_BYTES).split(" ", 2);
            return new ClockCorrection(Long.parseLong(numbers[0]), Long.parseLong(numbers[numbers.length - 1]));
        } catch (NoSuchFileException | NumberFormatException none) {
            return null;
        }
    }
}
