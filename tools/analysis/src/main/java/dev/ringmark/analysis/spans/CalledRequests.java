package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the requests that answered the calls of others. Where no {@code traceparent} was sent, they have ids of their own. */
public final class CalledRequests implements SpanPairs.Listener<CalledRequests.Begun> {
    public record Begun(@Nullable RemoteCall call) {}

    private final Set<RequestId> callers;
    private final Set<RequestId> called = new HashSet<>();
    private final AnsweredCalls<RequestId> calls = new AnsweredCalls<>((client, server) -> called.add(server));

    private CalledRequests(Set<RequestId> callers) {
        this.callers = callers;
    }

    /** Reads the cursor to its end. */
    public static Set<RequestId> find(Set<RequestId> callers, EventCursor cursor) {
        CalledRequests search = new CalledRequests(callers);
        cursor.select(new Selection().named(RemoteCall::isEitherSide));
        SpanPairs<Begun> pairs = new SpanPairs<>(search);
        while (cursor.next()) {
            if (cursor.loss() == null && cursor.definition().spanPart() != null) {
                pairs.add(cursor);
            }
        }
        search.calls.finish();
        return search.called;
    }

    @Override
    public Begun began(EventCursor event) {
        return new Begun(isWanted(event) ? RemoteCall.read(event, null) : null);
    }

    @Override
    public void finished(EventCursor end, @Nullable Begun beginning) {
        RequestId request = RequestId.of(end);
        RemoteCall call = isWanted(end) ? RemoteCall.read(end, beginning == null ? null : beginning.call()) : null;
        if (request != null && call != null) {
            calls.add(CallMatching.Side.endedAt(end, request, call));
        }
    }

    private boolean isWanted(EventCursor event) {
        RequestId request = RequestId.of(event);
        return request != null && (RemoteCall.isServer(event.definition().name()) || callers.contains(request));
    }
}
