package dev.ringmark.recorder.writer;

import dev.ringmark.format.EventType;
import dev.ringmark.format.LossCause;
import dev.ringmark.recorder.values.RecordShape;
import dev.ringmark.ring.RingFile;
import dev.ringmark.spi.CallSites;
import dev.ringmark.spi.NoOp;
import java.lang.invoke.MutableCallSite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recordings and probes that one definition's calls go to. It is replaced whenever they change.
 *
 * @param shape null for a marker
 * @param resultShape null unless it is a tracepoint with a result
 */
public record EventRoute(
        EventType type,
        @Nullable RecordShape shape,
        @Nullable RecordShape resultShape,
        List<RecordingTarget> destinations,
        @Nullable ProbeCalls probes,
        Reporter reporter) {
    /** Tells the user what went wrong with a definition's calls. */
    public interface Reporter {
        /** Returns true once for each problem, to the caller that should {@link #report} it. */
        boolean isFirst(Problem problem);

        void report(String message);
    }

    /** What is reported once for each definition. */
    public enum Problem {
        ARGUMENTS,
        RESULT,
        WRITER
    }

    /** Points both call sites at this route, or switches them off if it has no recording and no probe. */
    public void install(CallSites sites) {
        boolean wanted = !destinations.isEmpty() || probes != null;
        synchronized (sites) {
            CallSites.setWriter(sites.span(), wanted ? new WarmUpWriter(this, sites, true) : NoOp.INSTANCE);
            CallSites.setWriter(sites.event(), wanted ? new WarmUpWriter(this, sites, false) : NoOp.INSTANCE);
        }
        MutableCallSite.syncAll(new MutableCallSite[] {sites.event(), sites.span()});
    }

    /** Flags the type as used, which consumers must see before its first event so that they add it to the metadata. */
    void flagUse(boolean forSpans) {
        for (RecordingTarget destination : destinations) {
            if (destination.declared()) {
                RingFile rings = destination.rings().file();
                (forSpans ? rings.spanFlags() : rings.instantFlags()).set(type);
            }
        }
    }

    /** Counts a call whose arguments could not be converted, and reports the first. */
    void refuse(Throwable failure, boolean isSpan) {
        boolean ours = failure instanceof VirtualMachineError;
        if (!ours && reporter.isFirst(Problem.ARGUMENTS)) {
            reporter.report(
                    ArgumentMismatch.explain(failure) + "; such calls are counted as lost, and not reported again");
        }
        countLoss(ours ? LossCause.WRITER_FAILED : LossCause.BAD_ARGUMENTS, isSpan);
    }

    void refuseResult(Throwable failure) {
        if (!(failure instanceof VirtualMachineError) && reporter.isFirst(Problem.RESULT)) {
            reporter.report("at a span's end, " + ArgumentMismatch.explain(failure)
                    + "; such spans are recorded without their result, and not reported again");
        }
    }

    void countLoss(LossCause cause, boolean isSpan) {
        for (int i = 0; i < destinations.size(); i++) {
            RecordingTarget destination = destinations.get(i);
            destination.countLoss(cause, isSpan ? destination.eventsPerSpan() : 1);
        }
    }
}
