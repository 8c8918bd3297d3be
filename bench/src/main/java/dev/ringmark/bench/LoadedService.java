package dev.ringmark.bench;

import java.util.EnumMap;
import java.io.File;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import org.HdrHistogram.Histogram;

/**
 * Serves requests at a fixed rate on one thread, each a little computing between 20 events, and prints their latencies
 * by what the recording was doing. A latency counts from when the request was due, so a pause hits all that wait.
 *
 * <p>Usage: {@code LoadedService SECONDS}, which ends it if no recording has come and gone by then.
 */
public final class LoadedService {
    private static final long PERIOD_NS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final long WARM_UP_NS = TimeUnit.SECONDS.toNanos(3);
    private static final long SWITCHING_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long AFTERWARDS_NS = TimeUnit.SECONDS.toNanos(3);
    private static final int EVENTS = 20;
    private static final int STEPS_PER_EVENT = 1500;

    private enum Phase {
        BEFORE,
        SWITCHING_ON,
        RECORDING,
        SWITCHING_OFF,
        AFTERWARDS
    }

    private final Map<Phase, Histogram> latencies = new EnumMap<>(Phase.class);
    private long state = 1;
    private long onNs;
    private long offNs;
    private long onAfterMs;
    private long offAfterMs;

    private LoadedService() {
        for (Phase phase : Phase.values()) {
            latencies.put(phase, new Histogram(TimeUnit.MINUTES.toNanos(1), 3));
        }
    }

    public static void main(String[] args) {
        LoadedService service = new LoadedService();
        service.serve(TimeUnit.SECONDS.toNanos(Long.parseLong(args[0])));
        if (service.offNs != 0) {
            report("on after, ms", (double) service.onAfterMs);
            report("off after, ms", (double) service.offAfterMs);
        }
        for (Map.Entry<Phase, Histogram> phase : service.latencies.entrySet()) {
            Histogram nanos = phase.getValue();
            if (nanos.getTotalCount() > 0) {
                String name = phase.getKey().name().toLowerCase(Locale.ROOT).replace('_', ' ');
                report(name + ", p50 in us", nanos.getValueAtPercentile(50) / 1e3);
                report(name + ", p99 in us", nanos.getValueAtPercentile(99) / 1e3);
                report(name + ", max in us", nanos.getMaxValue() / 1e3);
            }
        }
    }

    private void serve(long limitNs) {
        boolean enabled = ReferenceEvent.Ringmark.ORDER.enabled();
        long startNs = System.nanoTime();
        boolean warm = false;
        for (long dueNs = startNs; dueNs - startNs < limitNs && (offNs == 0 || dueNs - offNs < AFTERWARDS_NS); dueNs += PERIOD_NS) {
            while (System.nanoTime() - dueNs < 0) {
                Thread.onSpinWait();
            }
            if (handle() != enabled) {
                enabled = !enabled;
                noteSwitch(enabled);
            }
            long nowNs = System.nanoTime();
            if (warm) {
                Objects.requireNonNull(latencies.get(phaseAt(nowNs, enabled))).recordValue(nowNs - dueNs);
            } else if (dueNs - startNs > WARM_UP_NS) {
                warm = true;
                System.out.println("warm");
            }
        }
    }

    /** Returns whether it was recorded. */
    private boolean handle() {
        long value = state;
        for (int event = 0; event < EVENTS; event++) {
            for (int step = 0; step < STEPS_PER_EVENT; step++) {
                value = value * 6364136223846793005L + 1;
            }
            ReferenceEvent.Ringmark.ORDER.mark(value, event);
        }
        state = value;
        return ReferenceEvent.Ringmark.ORDER.enabled();
    }

    private Phase phaseAt(long nowNs, boolean enabled) {
        if (enabled) {
            return onNs != 0 && nowNs - onNs < SWITCHING_NS ? Phase.SWITCHING_ON : Phase.RECORDING;
        }
        return offNs == 0 ? Phase.BEFORE : nowNs - offNs < SWITCHING_NS ? Phase.SWITCHING_OFF : Phase.AFTERWARDS;
    }

    /** The request was made or withdrawn when its directory last changed. */
    private void noteSwitch(boolean enabled) {
        long nowMs = System.currentTimeMillis();
        long askedMs = new File(System.getenv("RINGMARK_DIR"), "requests").lastModified();
        if (enabled) {
            onNs = System.nanoTime();
            onAfterMs = nowMs - askedMs;
        } else {
            offNs = System.nanoTime();
            offAfterMs = nowMs - askedMs;
        }
    }

    private static void report(String label, double value) {
        System.out.println(label + "=" + value);
    }
}
