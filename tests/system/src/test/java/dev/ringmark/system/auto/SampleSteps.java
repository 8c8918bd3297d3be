package dev.ringmark.system.auto;

import dev.ringmark.system.support.Trace;
import java.util.List;

/** Reads what a sample's {@code Steps} show: which request was current at each. */
final class SampleSteps {
    static final String SELECTOR = "Steps::step{arg1}";

    private SampleSteps() {}

    /** As in {@code 7 body}. */
    static List<String> of(Trace trace) {
        return Call.named(trace, "Steps::step").stream()
                .map(step -> requestOf(step) + " "
                        + step.fields().values().iterator().next())
                .toList();
    }

    /** The number that the sample gave it, {@code new} for an id that it did not give, or {@code none}. */
    static String requestOf(Call call) {
        String id = call.traceId();
        return id == null ? "none" : id.startsWith("0".repeat(16)) ? id.replaceFirst("^0+", "") : "new";
    }
}
