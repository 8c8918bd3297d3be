package dev.ringmark.consumer;

import dev.ringmark.filter.Trigger;
import dev.ringmark.format.EventType;
import dev.ringmark.format.SnapshotCause.FiredTrigger;
import dev.ringmark.options.OptionKey;
import dev.ringmark.ring.LastTrigger;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.SiblingRecordings;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out which trigger has asked for a snapshot, and for which event. */
final class FiredTriggers {
    private FiredTriggers() {}

    /** Null if the service did not say, as release 1.0.0 does not. */
    static @Nullable FiredTrigger last(RecordingFiles recording, MetadataUpdater catalog) {
        return lastOf(recording, catalog, 0);
    }

    /** With its time on this recording's clock. Null also if that sibling has ended. */
    static @Nullable FiredTrigger lastAmongSiblings(RecordingFiles recording) {
        FiredTrigger last = null;
        for (RecordingFiles sibling : SiblingRecordings.of(recording)) {
            if (sibling.rings().triggers().latest() != 0) {
                long offsetNs = sibling.info().origin().epochOffsetNs()
                        - recording.info().origin().epochOffsetNs();
                FiredTrigger fired = lastOf(sibling, new MetadataUpdater(sibling), offsetNs);
                if (fired == null) {
                    // It may have been the latest.
                    return null;
                }
                last = last == null || fired.timeNs() > last.timeNs() ? fired : last;
            }
        }
        return last;
    }

    private static @Nullable FiredTrigger lastOf(RecordingFiles recording, MetadataUpdater catalog, long offsetNs) {
        LastTrigger.Entry entry = recording.rings().lastTrigger().read();
        String event = entry == null ? null : nameOf(entry.typeId(), catalog);
        String given = recording.info().options().given().get(OptionKey.TRIGGER);
        if (entry == null || event == null || given == null) {
            return null;
        }
        List<Trigger> triggers = recording.info().options().events().triggers();
        // An instant that was sampled out has no time.
        long timeNs = entry.timeNs() == 0 ? recording.rings().heartbeatNs() : entry.timeNs();
        int position = 0;
        for (int i = 0; i < triggers.size(); i++) {
            if (triggers.get(i).watches(event) && position++ == entry.position()) {
                return new FiredTrigger(
                        Trigger.split(given).get(i), event, timeNs + offsetNs, entry.spanId(), entry.durationNs());
            }
        }
        return null;
    }

    private static @Nullable String nameOf(int typeId, MetadataUpdater catalog) {
        try {
            catalog.update();
        } catch (IOException e) {
            // That recording's snapshot hits the same error, and reports it.
            return null;
        }
        for (EventType type : catalog.types().declared()) {
            if (type.id() == typeId) {
                return type.name();
            }
        }
        return null;
    }
}
