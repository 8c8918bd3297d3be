package dev.ringmark.decoder.overlap;

import dev.ringmark.decoder.Loss;
import org.jspecify.annotations.Nullable;

/** Decides what is new in each loss that a trace of one recording states. */
final class RecordingLosses {
    final OverwriteCounter overwrites;
    private final CountedLosses counted = new CountedLosses();

    RecordingLosses(RecordingCoverage earlier, OverwriteCounter overwrites) {
        this.overwrites = overwrites;
        earlier.losses.forEach(counted::add);
    }

    /** Null if nothing is new. A snapshot must have been added to {@link #overwrites}. */
    @Nullable
    Loss admit(Loss loss, Provenance trace, long offsetNs) {
        LossRange stated = LossRange.of(loss, offsetNs);
        LossRange fresh = isOverwriteIn(trace, stated) ? overwrites.takeLossOf(trace.directory) : admit(stated);
        return fresh == null ? null : fresh.toLoss(offsetNs, loss.skipped());
    }

    /** For any loss but a snapshot's own count of overwritten events. */
    @Nullable
    LossRange admit(LossRange loss) {
        return loss.isOverwrite() && overwrites.accountsFor(loss.toCycles()) ? null : counted.admit(loss);
    }

    static boolean isOverwriteIn(Provenance trace, LossRange loss) {
        return loss.isOverwrite() && trace.mayBeSnapshot();
    }
}
