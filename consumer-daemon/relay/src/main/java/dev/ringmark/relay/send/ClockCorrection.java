package dev.ringmark.relay.send;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.SuspendAwareClock;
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

    private static final Pattern UPTIME_OFFSET = Pattern.compile("\n    ringmark_uptime_offset_ns = (-?\\d{1,18});");

    /** Of the difference between two offsets from the uptime. */
    private static final long SUSPEND_ERROR_NS = 2 * Platform.UPTIME_STEP_NS;

    /** No offset if the trace agrees with the relay within the error of measurement: its host's clock may be better. */
    static ClockCorrection measure(String metadata, RelayClock relay) throws IOException {
        ClockCorrection local = toLocalClock(metadata, relay.local());
        long differenceNs = local.offsetNs + relay.offsetNs();
        long errorNs = local.errorNs + relay.errorAt(relay.local().nowNs());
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

    /** What to add to a trace's wall-clock times to get those of a clock of this process. */
    private static ClockCorrection toLocalClock(String metadata, SuspendAwareClock local) throws IOException {
        Matcher clock = clockIn(metadata);
        if (!clock.group(1).equals(String.valueOf(Platform.bootId()))) {
            // For a trace from before a reboot, the best estimate is how far off the wall clock is now.
            return new ClockCorrection(local.nowNs() - ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()), 0);
        }
        // The two clocks differ by the suspends between their starts, which only the earlier one has counted.
        Matcher uptime = UPTIME_OFFSET.matcher(metadata);
        long suspendedNs = uptime.find() && local.uptimeOffsetNs().isPresent()
                ? local.uptimeOffsetNs().getAsLong() - Long.parseLong(uptime.group(1))
                : 0;
        if (Math.abs(suspendedNs) <= SUSPEND_ERROR_NS) {
            return new ClockCorrection(-epochOffsetNs(clock), 0);
        }
        // The wall clock gives that time more exactly, unless it was set meanwhile.
        long stepNs = local.epochOffsetNs() - epochOffsetNs(clock) - suspendedNs;
        return Math.abs(stepNs) <= SUSPEND_ERROR_NS
                ? new ClockCorrection(-local.epochOffsetNs(), SUSPEND_ERROR_NS + Math.abs(stepNs))
                : new ClockCorrection(stepNs - local.epochOffsetNs(), SUSPEND_ERROR_NS);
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
