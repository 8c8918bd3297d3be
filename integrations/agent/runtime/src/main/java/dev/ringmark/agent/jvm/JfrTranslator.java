package dev.ringmark.agent.jvm;

import dev.ringmark.options.JvmOptions;
import dev.ringmark.recorder.source.SourceTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/** Converts JFR's events, in the order of its files, into the trace's events. Not thread-safe. */
final class JfrTranslator {
    private static final String DATA_LOSS = "jdk.DataLoss";

    /** Events wait for the clock readings that JFR flushes with them, up to this many. */
    private static final int MAX_WAITING = 16_384;

    /** JFR's parser keeps about 100 bytes of the service's heap for each frame of its current file and the one before. */
    private static final long MAX_PARSED_FRAMES = 60_000;

    private final SourceTarget target;
    private final long source;
    private final WaitEvents waits;
    private final PauseEvents pauses;
    private final @Nullable SampleEvents samples;
    private final WaitCoverage coverage;
    private final Map<String, String> settings = new HashMap<>();
    private final JfrClock clock = new JfrClock();
    private final List<RecordedEvent> waiting = new ArrayList<>();
    private @Nullable Recording withBothSamplers;
    private @Nullable RecordedEvent latestReading;
    private long beganNs;
    private long readingsSeen;
    private long readingsTaken;
    private long readingsDue;

    /** @param source what marks its own {@link ClockReading}s */
    JfrTranslator(JvmOptions wanted, SourceTarget target, long source) {
        this.target = target;
        this.source = source;
        waits = new WaitEvents(wanted, target);
        pauses = new PauseEvents(wanted, target);
        waits.forEachNeed((name, kind) -> enable(name, wanted.thresholdsNs().getOrDefault(kind, 0L), true));
        pauses.forEachNeed((name, thresholdNs) -> enable(name, thresholdNs, false));
        samples = wanted.hasSamples() ? new SampleEvents(wanted, target) : null;
        if (samples != null) {
            settings.putAll(samples.settings());
        }
        coverage = new WaitCoverage(waits, target);
        coverage.needs().forEach(name -> enable(name, 0, false));
        enable(ClockReading.NAME, 0, false);
        enable(DATA_LOSS, 0, false);
    }

    /** For the JFR recording. */
    Map<String, String> settings() {
        return settings;
    }

    boolean reads(RecordedEvent event) {
        return settings.containsKey(event.getEventType().getName() + "#enabled");
    }

    void accept(RecordedEvent event) {
        String name = event.getEventType().getName();
        if (name.equals(ClockReading.NAME)) {
            reading(event);
        } else if (name.equals(DATA_LOSS)) {
            lose("JFR's buffers overflowed");
        } else if (coverage.needs().contains(name)) {
            coverage.accept(event);
        } else if (waiting.add(event) && waiting.size() >= MAX_WAITING) {
            flush();
        }
    }

    void flush() {
        List<RecordedEvent> events = List.copyOf(waiting);
        waiting.clear();
        if (samples != null) {
            events.forEach(samples::preview);
            samples.stacks().renew();
        }
        for (RecordedEvent event : events) {
            long ticks = event.getLong("startTime");
            long startNs = nanoTimeOf(ticks, event.getStartTime());
            long endNs = event.hasField("duration")
                    ? nanoTimeOf(ticks + event.getLong("duration"), event.getEndTime())
                    : startNs;
            // The stream begins with JFR's own start, or with what another JFR recording has in the current file.
            if (endNs >= beganNs) {
                EventTiming timing = new EventTiming(
                        Instant.ofEpochSecond(0, startNs + target.epochOffsetNs()), Duration.ofNanos(endNs - startNs));
                waits.accept(event, timing);
                pauses.accept(event, timing);
                if (samples != null) {
                    samples.accept(event, timing);
                }
            }
        }
        pauses.flush();
    }

    /** Adjusts the running JFR recording to what it has delivered. */
    void steer() {
        if (samples == null) {
            return;
        }
        if (samples.hasCpuTime() && withBothSamplers != null) {
            withBothSamplers.disable(SampleEvents.EXECUTION);
            withBothSamplers = null;
        }
        if (samples.stacks().parsedFrames() > MAX_PARSED_FRAMES) {
            samples.stacks().forgetParsed();
            // The public way to make JFR start a new file.
            FlightRecorder.getFlightRecorder().takeSnapshot().close();
        }
    }

    /** Called after each JFR flush. A clock reading may miss the next flush, but not the one after. */
    void checkForGap() {
        if (readingsSeen < readingsDue) {
            lose("JFR made them faster than they could be read; raise the thresholds of --jvm");
            readingsSeen = readingsDue;
        }
        readingsDue = readingsTaken;
        coverage.report();
    }

    /** Events that have ended before this call are ignored. */
    void begin(Recording recording) {
        withBothSamplers = recording;
        if (samples != null) {
            samples.begin();
        }
        beganNs = System.nanoTime();
        coverage.begin(beganNs);
    }

    /** JFR does not say how many events were lost, so each loss counts as one. */
    void lose(String reason) {
        coverage.interrupt();
        target.countLoss();
        target.note("jfr-loss", "JVM events are missing, more of them than are counted as lost: " + reason);
    }

    private long nanoTimeOf(long ticks, Instant byJfr) {
        if (latestReading == null) {
            return Duration.between(Instant.EPOCH, byJfr).toNanos() - target.epochOffsetNs();
        }
        // JFR has the tick rate in its file, but exposes it only through converted times.
        long ticksApart = ticks - latestReading.getLong("startTime");
        long nsApart = Duration.between(latestReading.getStartTime(), byJfr).toNanos();
        return clock.nanoTimeOf(ticks, ticksApart == 0 ? 1 : (double) nsApart / ticksApart);
    }

    private void reading(RecordedEvent event) {
        if (event.getLong("source") == source) {
            latestReading = event;
            readingsSeen++;
            coverage.reach(event);
            readingsTaken = Math.max(readingsTaken, event.getLong("number") + 1);
            clock.observe(event.getLong("startTime"), event.getDuration().toNanos(), event.getLong("nanoTime"));
        }
    }

    private void enable(String name, long thresholdNs, boolean withStack) {
        settings.put(name + "#enabled", "true");
        settings.put(name + "#threshold", thresholdNs + " ns");
        settings.put(name + "#stackTrace", Boolean.toString(withStack));
        // From JDK 25 on, JFR can drop socket and file events past a rate, uncounted.
        // It takes the highest rate of all recordings, among which "off" does not count.
        settings.put(name + "#throttle", "1000000000/s");
    }
}
