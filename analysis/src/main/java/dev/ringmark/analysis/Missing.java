package dev.ringmark.analysis;

import dev.ringmark.decoder.Loss;
import java.util.ArrayList;
import java.util.List;

/** The events that are not in a trace: those that were lost, and apart from them those left out on purpose. */
public record Missing(Losses lost, Losses skipped) {
    public Missing() {
        this(new Losses("lost"), new Losses("skipped"));
    }

    public void add(Loss loss) {
        (loss.skipped() ? skipped : lost).add(loss);
    }

    /** A line for each of the two that has any, not yet escaped for a terminal. */
    public List<String> summaries() {
        List<String> lines = new ArrayList<>();
        for (Losses losses : List.of(lost, skipped)) {
            if (losses.total() > 0) {
                lines.add(losses.summary());
            }
        }
        return lines;
    }
}
