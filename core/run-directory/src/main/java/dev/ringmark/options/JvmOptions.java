package dev.ringmark.options;

import dev.ringmark.format.Durations;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The value of {@link OptionKey#JVM}: which of the JVM's own events a recording wants.
 *
 * @param thresholdsNs how long one of each wanted kind must last, or for samples the time between two
 */
public record JvmOptions(Map<Kind, Long> thresholdsNs) {
    static final JvmOptions NONE = new JvmOptions(Map.of());

    private static final String ALL = "all";
    private static final long LEAST_PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MOST_PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** Waits have a default threshold: JFR takes a stack trace for each one over it, too costly for short ones. */
    public enum Kind {
        GC(0),
        SAFEPOINT(0),
        COMPILATION(10),
        MONITOR(1),
        PARK(1),
        SLEEP(1),
        SOCKET(1),
        FILE(1),
        THROTTLE(0),
        CPU(10),
        ALLOC(5);

        private final long defaultNs;

        Kind(long defaultMs) {
            defaultNs = TimeUnit.MILLISECONDS.toNanos(defaultMs);
        }

        boolean isSampled() {
            return this == CPU || this == ALLOC;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A kind that is named wins over {@code all}, in any order. Throws {@link IllegalArgumentException}. */
    static JvmOptions parse(String text) {
        Map<Kind, Long> ofAll = new EnumMap<>(Kind.class);
        Map<Kind, Long> named = new EnumMap<>(Kind.class);
        for (String item : text.split("[,;]", -1)) {
            String[] parts = item.split("=", 2);
            String name = parts[0].strip().toLowerCase(Locale.ROOT);
            if (!item.isBlank()) {
                for (Kind kind : kindsOf(name)) {
                    boolean isDefault = parts.length == 1 || (kind.isSampled() && name.equals(ALL));
                    long thresholdNs = isDefault ? kind.defaultNs : Durations.parseNs(parts[1]);
                    if (kind.isSampled() && (thresholdNs < LEAST_PERIOD_NS || thresholdNs > MOST_PERIOD_NS)) {
                        throw new IllegalArgumentException("\"" + item.strip()
                                + "\" gives the time between samples, which must be from 1ms to 1s");
                    }
                    (name.equals(ALL) ? ofAll : named).put(kind, thresholdNs);
                }
            }
        }
        ofAll.putAll(named);
        if (ofAll.isEmpty()) {
            throw new IllegalArgumentException("\"" + text + "\" names no kind of JVM event; write all, or gc,monitor");
        }
        return new JvmOptions(ofAll);
    }

    public boolean isEmpty() {
        return thresholdsNs.isEmpty();
    }

    public Set<Kind> kinds() {
        return thresholdsNs.keySet();
    }

    public boolean hasSamples() {
        return kinds().stream().anyMatch(Kind::isSampled);
    }

    public boolean wants(Kind kind, long durationNs) {
        Long thresholdNs = thresholdsNs.get(kind);
        return thresholdNs != null && durationNs >= thresholdNs;
    }

    private static List<Kind> kindsOf(String name) {
        List<String> names = new ArrayList<>(List.of(ALL));
        for (Kind kind : Kind.values()) {
            if (name.equals(kind.label()) || name.equals(kind.label() + "s")) {
                return List.of(kind);
            }
            names.add(kind.label());
        }
        if (!name.equals(ALL)) {
            throw new IllegalArgumentException(
                    "\"" + name + "\" is no kind of JVM event; there are " + String.join(", ", names));
        }
        return List.of(Kind.values());
    }
}
