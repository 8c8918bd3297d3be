package dev.ringmark.relay.send;

import dev.ringmark.consumer.output.Spool;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a trace that the relay refuses from holding up the others in its spool. A refusal does not say which trace it is
 * about, so after one they are sent one at a time. For the sender's thread.
 */
final class RefusedTraces {
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(30);

    private final Map<Path, Long> refusedNs = new HashMap<>();
    private boolean isSearching;

    /** The only trace of which something is unacknowledged. */
    private @Nullable Path suspect;

    boolean isEmpty() {
        return refusedNs.isEmpty();
    }

    boolean isSetAside(Path trace) {
        Long sinceNs = refusedNs.get(trace);
        return sinceNs != null && System.nanoTime() - sinceNs < RETRY_NS;
    }

    /** Returns whether the trace is to be acknowledged by itself, and then {@link #accepted}. */
    boolean begin(Path trace) {
        suspect = isSearching || refusedNs.containsKey(trace) || Spool.isRefused(trace) ? trace : null;
        return suspect != null;
    }

    void accepted(Path trace) throws IOException {
        suspect = null;
        refusedNs.remove(trace);
        Files.deleteIfExists(trace.resolve(Spool.REFUSED));
    }

    /** After a round that had these traces, and met no refusal. */
    void endRound(Collection<Path> traces) {
        isSearching = false;
        refusedNs.keySet().retainAll(traces);
    }

    /** For a refusal on a connection that was welcomed. */
    void refused() {
        isSearching = true;
        if (suspect != null) {
            refusedNs.put(suspect, System.nanoTime());
            try {
                PrivateFiles.replace(suspect.resolve(Spool.REFUSED), "");
            } catch (IOException noRoom) {
                // Then it takes up the spool like any other.
            }
        }
    }
}
