package dev.ringmark.analysis.report;

import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.spans.AnsweredCalls;
import dev.ringmark.analysis.spans.CallMatching;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.Selection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the requests that answered the calls of others. A sample of rows cannot tell, since it lacks the rivals. */
final class CallLinks {
    private static final int MAX_HOPS = 4;
    private static final int MAX_LINKS = 200_000;

    private record Side(long spanId, @Nullable RequestId request) {}

    private record Begun(@Nullable RemoteCall call) {}

    /** From a request's span to that of the call which it answered. */
    final Map<Long, Long> callOf = new HashMap<>();

    /** Each wanted or called request, with the wanted ones that led to it. */
    final Map<RequestId, Set<RequestId>> origins = new HashMap<>();

    private boolean foundMore;

    private CallLinks() {}

    /** Follows the calls of the wanted requests, and with {@code all} links every other call too. */
    static CallLinks find(EventCursor source, Set<RequestId> wanted, boolean all) {
        CallLinks links = new CallLinks();
        wanted.forEach(request -> links.origins.put(request, new HashSet<>(Set.of(request))));
        Set<Boolean> sides = source.definitions().stream()
                .map(EventDefinition::name)
                .filter(RemoteCall::isEitherSide)
                .map(RemoteCall::isServer)
                .collect(Collectors.toSet());
        links.foundMore = sides.size() == 2 && (all || !wanted.isEmpty());
        for (int hop = 0; links.foundMore && hop < MAX_HOPS; hop++) {
            links.foundMore = false;
            links.read(source, all);
        }
        return links;
    }

    private void read(EventCursor source, boolean all) {
        AnsweredCalls<Side> calls = new AnsweredCalls<>((client, server) -> link(client, server, all));
        SpanPairs<Begun> pairs = new SpanPairs<>(new SpanPairs.Listener<>() {
            @Override
            public Begun began(EventCursor event) {
                return new Begun(RemoteCall.read(event, null));
            }

            @Override
            public void finished(EventCursor end, @Nullable Begun begun) {
                RemoteCall call = RemoteCall.read(end, begun == null ? null : begun.call());
                RequestId request = RequestId.of(end);
                if (call != null && (all || call.isServer() || origins.containsKey(request))) {
                    calls.add(CallMatching.Side.endedAt(end, new Side(end.spanId(), request), call));
                }
            }
        });
        try (EventCursor cursor = source.reread(new Selection().named(RemoteCall::isEitherSide))) {
            while (cursor.next()) {
                if (cursor.loss() == null) {
                    pairs.add(cursor);
                }
            }
        }
        calls.finish();
    }

    private void link(Side client, Side server, boolean all) {
        if (callOf.size() < MAX_LINKS) {
            callOf.put(server.spanId(), client.spanId());
            Set<RequestId> callers = origins.get(client.request());
            if (callers != null && server.request() != null) {
                boolean added = origins.computeIfAbsent(server.request(), first -> new HashSet<>())
                        .addAll(List.copyOf(callers));
                foundMore |= added && !all;
            }
        }
    }
}
