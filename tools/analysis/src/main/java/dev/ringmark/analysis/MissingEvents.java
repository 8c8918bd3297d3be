package dev.ringmark.analysis;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.TracedProcess;
import java.util.ArrayList;
import java.util.List;

/** The events that are not in a trace: those that were lost, and apart from them those left out on purpose. */
public record MissingEvents(LossCounts lost, LossCounts skipped) {
    public MissingEvents() {
        this(new LossCounts("lost"), new LossCounts("skipped"));
    }

    /** As in {@code shop[42] lost 17 events (rings_full) since TIME}; not yet escaped for a terminal. */
    public static String describe(TracedProcess process, Loss loss) {
        return Labels.process(process) + " " + describe(loss);
    }

    public static String describe(Loss loss) {
        return (loss.skipped() ? "skipped " : "lost ") + Labels.lost(loss.events(), loss.packets()) + " ("
                + loss.cause() + ") since " + Timestamps.format(loss.fromNs());
    }

    /** The event name under which a loss or skip is shown. */
    public static String eventName(Loss loss) {
        return loss.skipped() ? "ringmark:skipped" : "ringmark:lost";
    }

    public static String asJson(Loss loss) {
        return "{\"events\":" + loss.events() + ",\"packets\":" + loss.packets() + ",\"cause\":"
                + Escapes.jsonString(loss.cause()) + ",\"from\":\"" + Timestamps.format(loss.fromNs()) + "\",\"to\":\""
                + Timestamps.format(loss.toNs()) + "\"}";
    }

    public void add(Loss loss) {
        (loss.skipped() ? skipped : lost).add(loss);
    }

    /** One line for the losses and one for the skips, where there are any; not yet escaped for a terminal. */
    public List<String> summaries() {
        List<String> lines = new ArrayList<>();
        for (LossCounts losses : List.of(lost, skipped)) {
            if (losses.total() > 0 || losses.packets() > 0) {
                lines.add(losses.summary());
            }
        }
        return lines;
    }
}
