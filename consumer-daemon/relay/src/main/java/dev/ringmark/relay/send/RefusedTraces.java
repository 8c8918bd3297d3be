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
 * Keeps a trace that the relay refuses from holding up the others in its spool. A refusal does not say which trace it
 * is about, so after one they are sent one at a time. Used only by the sender's thread.
 */
final class RefusedTraces {
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(30);

    private final Map<Path, Long> refusedNs = new HashMap<>();
    private boolean isSearching;

    /** The only trace with unacknowledged data. */
    private @Nullable Path suspect;

    boolean isEmpty() {
        return refusedNs.isEmpty();
    }

    boolean isSetAside(Path trace) {
        Long sinceNs = refusedNs.get(trace);
        return sinceNs != null && System.nanoTime() - sinceNs < RETRY_NS;
    }

    /** Returns whether the trace must be acknowledged on its own, after which {@link #accepted} must be called. */
    boolean begin(Path trace) {
        suspect = isSearching || refusedNs.containsKey(trace) || Spool.isRefused(trace) ? trace : null;
        return suspect != null;
    }

    void accepted(Path trace) throws IOException {
        suspect = null;
        refusedNs.remove(trace);
        Files.deleteIfExists(trace.resolve(Spool.REFUSED));
    }

    /** Called after a round that sent these traces without a refusal. */
    void endRound(Collection<Path> traces) {
        isSearching = false;
        refusedNs.keySet().retainAll(traces);
    }

    /** Called for a refusal that came after {@code WELCOME}. */
    void refused() {
        isSearching = true;
        if (suspect != null) {
            refusedNs.put(suspect, System.nanoTime());
            try {
                PrivateFiles.replace(suspect.resolve(Spool.REFUSED), "");
            } catch (IOException noRoom) {
                // Without the marker file, it may fill the spool like any other trace.
            }
        }
    }
}
