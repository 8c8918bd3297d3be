package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.SpanPart;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one cursor's events into spans that ended, each with its operation. */
public final class EndedSpans {
    private record Beginning(
            Operation operation, long threadId, @Nullable String threadName) {}

    /** Valid only while the cursor is at the span's end. */
    public final class Ended {
        public final Operation operation;
        public final EventCursor end;
        private final @Nullable Beginning beginning;

        private Ended(EventCursor end, @Nullable Beginning beginning) {
            this.end = end;
            this.beginning = beginning;
            operation = beginning == null ? operations.of(end) : operations.complete(beginning.operation(), end);
        }

        /** Whether its operation may lack values, because its beginning is missing. */
        public boolean isOperationPartial() {
            return beginning == null
                    && end.definition().spanPart() == SpanPart.END
                    && operations.isNamed(end.definition());
        }

        public Occurrence toOccurrence() {
            long threadId = beginning == null ? end.threadId() : beginning.threadId();
            return new Occurrence(
                    operation,
                    end.spanId(),
                    end.process(),
                    threadId,
                    Labels.thread(threadId, beginning == null ? end.threadName() : beginning.threadName()),
                    RequestId.of(end),
                    SpanNode.startOf(end),
                    end.spanDurationNs());
        }
    }

    private final Operations operations;
    private final SpanPairs<Beginning> pairs;

    /** The {@code chosenFields} tell operations apart, in the spans that have any of them. */
    public EndedSpans(EventCursor cursor, List<String> chosenFields, Consumer<Ended> listener) {
        operations = new Operations(cursor, chosenFields);
        pairs = new SpanPairs<>(new SpanPairs.Listener<>() {
            @Override
            public Beginning began(EventCursor beginning) {
                return new Beginning(operations.of(beginning), beginning.threadId(), beginning.threadName());
            }

            @Override
            public void finished(EventCursor end, @Nullable Beginning beginning) {
                listener.accept(new Ended(end, beginning));
            }
        });
    }

    /** Takes the event that the cursor is at, which must not be a loss. */
    public void add(EventCursor event) {
        pairs.add(event);
    }

    /** How many spans began and have not ended, up to {@link SpanPairs#MAX_IN_FLIGHT}. */
    public int inFlight() {
        return pairs.inFlight().size();
    }
}
