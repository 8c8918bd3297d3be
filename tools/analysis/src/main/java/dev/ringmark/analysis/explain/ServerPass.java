package dev.ringmark.analysis.explain;

import dev.ringmark.analysis.events.RemoteCall;
import dev.ringmark.analysis.spans.CallMatching;
import dev.ringmark.analysis.spans.Operation;
import dev.ringmark.analysis.spans.Operations;
import dev.ringmark.analysis.spans.RequestId;
import dev.ringmark.analysis.spans.SpanNode;
import dev.ringmark.analysis.spans.SpanPairs;
import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TraceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the requests that answered the longest calls of some spans to other services. */
final class ServerPass implements SpanPairs.Listener<ServerPass.Begun> {
    private static final int MAX_CALLS = 8;
    private static final int LEAST_PERCENT = 5;
    private static final int MAX_SERVERS = 200_000;

    record Begun(@Nullable RemoteCall call, Operation operation, long threadId, String threadName) {}

    private record Client(Evidence evidence, CallMatching.Side<Call> side) {}

    private final Map<String, List<Client>> clientsByPath = new HashMap<>();
    private final CallMatching<Occurrence> matching = new CallMatching<>();
    private final Operations operations;
    private int servers;

    private ServerPass(Operations operations) {
        this.operations = operations;
    }

    /** Gives each its {@link Evidence#served}, and returns those, which are yet to be filled. */
    static List<Evidence> follow(List<Evidence> callers, Explainer.Traces traces) throws TraceException {
        List<Client> clients = new ArrayList<>();
        callers.forEach(evidence -> addClients(evidence, clients));
        if (clients.isEmpty()) {
            return List.of();
        }
        ServerPass pass;
        try (EventCursor cursor = traces.open()) {
            pass = new ServerPass(new Operations(cursor, List.of()));
            pass.read(cursor, clients);
        }
        List<Evidence> found = new ArrayList<>();
        for (Client client : pass.servers > MAX_SERVERS ? List.<Client>of() : clients) {
            Occurrence server = pass.matching.serverOf(client.side());
            // One in the same process with the same request id is among the calls already.
            if (server != null
                    && client.evidence().calls.slowestFirst().stream().noneMatch(call -> call.id == server.id())) {
                found.add(new Evidence(server));
                client.evidence().served.put(client.side().span(), found.get(found.size() - 1));
            }
        }
        return found;
    }

    private static void addClients(Evidence evidence, List<Client> clients) {
        int before = clients.size();
        List<Call> calls = new ArrayList<>(Stream.ofNullable(evidence.root).toList());
        calls.addAll(evidence.calls.slowestFirst());
        for (Call call : calls) {
            RemoteCall remote = call.remote;
            if (call.durationNs() < evidence.span.durationNs() / 100 * LEAST_PERCENT
                    || clients.size() == before + MAX_CALLS) {
                return;
            } else if (remote != null
                    && !remote.isServer()
                    && RequestId.mayBeSame(call.request, evidence.span.request())) {
                clients.add(new Client(
                        evidence,
                        new CallMatching.Side<>(
                                call,
                                remote,
                                evidence.span.process().host(),
                                call.request,
                                call.startNs(),
                                call.endNs())));
            }
        }
    }

    private void read(EventCursor cursor, List<Client> clients) {
        clients.forEach(client -> clientsByPath
                .computeIfAbsent(client.side().call().path(), first -> new ArrayList<>())
                .add(client));
        cursor.select(new Selection().named(RemoteCall::isServer));
        SpanPairs<Begun> pairs = new SpanPairs<>(this);
        while (cursor.next()) {
            if (cursor.loss() == null) {
                pairs.add(cursor);
            }
        }
    }

    @Override
    public Begun began(EventCursor event) {
        return new Begun(
                RemoteCall.read(event, null),
                operations.of(event),
                event.threadId(),
                Labels.thread(event.threadId(), event.threadName()));
    }

    @Override
    public void finished(EventCursor end, @Nullable Begun beginning) {
        Begun begun = beginning == null ? began(end) : beginning;
        RemoteCall call = begun.call();
        long startNs = SpanNode.startOf(end);
        if (call != null
                && clientsByPath.getOrDefault(call.path(), List.of()).stream()
                        .anyMatch(client -> CallMatching.isDuring(client.side(), startNs))
                && ++servers <= MAX_SERVERS) {
            Operation operation = beginning == null ? begun.operation() : operations.complete(begun.operation(), end);
            Occurrence span = new Occurrence(
                    operation,
                    end.spanId(),
                    end.process(),
                    begun.threadId(),
                    begun.threadName(),
                    RequestId.of(end),
                    startNs,
                    end.spanDurationNs());
            matching.addServer(
                    new CallMatching.Side<>(span, call, end.process().host(), span.request(), startNs, span.endNs()));
        }
    }
}
