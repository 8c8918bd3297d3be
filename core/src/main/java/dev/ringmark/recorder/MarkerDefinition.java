package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.marker.MarkerFormat;
import dev.ringmark.ring.RingSet;
import dev.ringmark.spi.MarkCall;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One valid marker, with the call site that all its calls go through. */
final class MarkerDefinition {
    private final EventType type;
    private final MarkerFormat format;
    private final Reports reports;
    private final MutableCallSite site = MarkCall.newSite();
    private final AtomicBoolean misfitReported = new AtomicBoolean();

    MarkerDefinition(EventType type, MarkerFormat format, Reports reports) {
        this.type = type;
        this.format = format;
        this.reports = reports;
    }

    EventType type() {
        return type;
    }

    MarkerFormat format() {
        return format;
    }

    MutableCallSite site() {
        return site;
    }

    /** Switches the marker on for those of the recordings that select it, or off if none does. */
    void routeTo(List<RingRecording> recordings) {
        List<RingSet> declared = new ArrayList<>();
        List<RingSet> undeclared = new ArrayList<>();
        for (RingRecording recording : recordings) {
            if (recording.selects(this)) {
                (recording.isWaiting(this) ? undeclared : declared).add(recording.rings());
            }
        }
        boolean off = declared.isEmpty() && undeclared.isEmpty();
        site.setTarget(
                off
                        ? MarkCall.OFF
                        : MarkerSink.create(this, declared, undeclared).asTarget());
        MutableCallSite.syncAll(new MutableCallSite[] {site});
    }

    /** True once, for the caller that should {@link #reportMisfit}. */
    boolean isFirstMisfit() {
        return !misfitReported.get() && misfitReported.compareAndSet(false, true);
    }

    void reportMisfit(String cause) {
        reports.add("marker " + type.name() + " (\"" + type.format() + "\"): " + cause
                + "; such calls are counted as lost, and not reported again");
    }
}
