package dev.ringmark.analysis.spans;

import dev.ringmark.analysis.spans.CallMatching.Side;
import java.util.ArrayDeque;
import java.util.function.BiConsumer;

/**
 * Pairs calls with the requests that answered them, in one pass and bounded memory. Either may end first, so a call is
 * matched in the middle of a window of ended spans.
 *
 * @param <T> what the caller keeps of a span
 */
public final class AnsweredCalls<T> {
    private static final int HALF_WINDOW = 25_000;

    private final CallMatching<T> matching = new CallMatching<>();
    private final ArrayDeque<Side<T>> newer = new ArrayDeque<>();
    private final ArrayDeque<Side<T>> olderServers = new ArrayDeque<>();
    private final BiConsumer<T, T> clientAndServer;

    public AnsweredCalls(BiConsumer<T, T> clientAndServer) {
        this.clientAndServer = clientAndServer;
    }

    /** Takes calls and requests in the order of their ends. */
    public void add(Side<T> ended) {
        if (ended.call().isServer()) {
            matching.addServer(ended);
        }
        newer.add(ended);
        if (newer.size() > HALF_WINDOW) {
            advance();
        }
    }

    public void finish() {
        while (!newer.isEmpty()) {
            advance();
        }
    }

    private void advance() {
        Side<T> side = newer.remove();
        if (side.call().isServer()) {
            olderServers.add(side);
            if (olderServers.size() > HALF_WINDOW) {
                matching.forgetServer(olderServers.remove());
            }
        } else {
            T server = matching.serverOf(side);
            if (server != null) {
                clientAndServer.accept(side.span(), server);
            }
        }
    }
}
