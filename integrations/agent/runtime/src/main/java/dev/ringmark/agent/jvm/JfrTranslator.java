package dev.ringmark.agent.jvm;

import dev.ringmark.options.JvmOptions;
import dev.ringmark.recorder.source.SourceTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;

/** Converts JFR's events, in the order of its files, into the trace's events. Not thread-safe. */
final class JfrTranslator {
    private static final String DATA_LOSS = "jdk.DataLoss";

    /** Events wait for the clock readings that JFR flushes with them, up to this many. */
    private static final int MAX_WAITING = 16_384;

    private final SourceTarget target;
    private final long source;
    private final WaitEvents waits;
    private final PauseEvents pauses;
    private final WaitCoverage coverage;
    private final Map<String, String> settings = new HashMap<>();
    private final JfrClock clock = new JfrClock();
    private final List<RecordedEvent> waiting = new ArrayList<>();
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
        for (RecordedEvent event : events) {
            long ticks = event.getLong("startTime");
            long startNs = nanoTimeOf(ticks, event.getStartTime(), event);
            long endNs = nanoTimeOf(ticks + event.getLong("duration"), event.getEndTime(), event);
            // The stream begins with JFR's own start, or with what another JFR recording has in the current file.
            if (endNs >= beganNs) {
                EventTiming timing = new EventTiming(
                        Instant.ofEpochSecond(0, startNs + target.epochOffsetNs()), Duration.ofNanos(endNs - startNs));
                waits.accept(event, timing);
                pauses.accept(event, timing);
            }
        }
        pauses.flush();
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
    void begin() {
        beganNs = System.nanoTime();
        coverage.begin(beganNs);
    }

    /** JFR does not say how many events were lost, so each loss counts as one. */
    void lose(String reason) {
        coverage.interrupt();
        target.countLoss();
        target.note("jfr-loss", "JVM events are missing, more of them than are counted as lost: " + reason);
    }

    private long nanoTimeOf(long ticks, Instant byJfr, RecordedEvent event) {
        return clock.isSet()
                ? clock.nanoTimeOf(ticks, nominalNsPerTick(event))
                : Duration.between(Instant.EPOCH, byJfr).toNanos() - target.epochOffsetNs();
    }

    /** JFR has the tick rate in its file, but exposes it only through converted durations. */
    private static double nominalNsPerTick(RecordedEvent event) {
        long ticks = event.getLong("duration");
        return ticks <= 0 ? 1 : (double) event.getDuration().toNanos() / ticks;
    }

    private void reading(RecordedEvent event) {
        if (event.getLong("source") == source) {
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
