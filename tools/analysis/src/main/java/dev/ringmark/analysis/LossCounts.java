package dev.ringmark.analysis;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.Loss;
import java.util.Collections;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** How many events were lost, or how many skipped, by cause. */
public final class LossCounts {
    private final Map<String, Long> byCause = new TreeMap<>();
    private final String verb;
    private long total;
    private long packets;

    LossCounts(String verb) {
        this.verb = verb;
    }

    void add(Loss loss) {
        total = sum(total, loss.events());
        packets = sum(packets, loss.packets());
        if (loss.events() > 0) {
            byCause.put(loss.cause(), sum(byCause.getOrDefault(loss.cause(), 0L), loss.events()));
        }
    }

    public long total() {
        return total;
    }

    /** Whole packets that other tracers lost, whose events are not in the total. */
    public long packets() {
        return packets;
    }

    /** Sorted by label, with only the causes that have an event. */
    public Map<String, Long> byCause() {
        return Collections.unmodifiableMap(byCause);
    }

    /** As in {@code 20 events lost (rings_full 17, too_large 3)}; not yet escaped for a terminal. */
    String summary() {
        return Labels.lost(total, packets) + " " + verb + causes();
    }

    /** The causes in parentheses after a space, or nothing if there are none. */
    public String causes() {
        StringJoiner text = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (Map.Entry<String, Long> cause : byCause.entrySet()) {
            text.add(cause.getKey() + " " + Labels.count(cause.getValue()));
        }
        return text.toString();
    }

    /** Saturates, since a damaged counter can hold anything and a total must not turn negative. */
    public static long sum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }
}
