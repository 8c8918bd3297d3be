package dev.ringmark.analysis.export;

import dev.ringmark.analysis.text.Labels;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TracedProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the track of an event, and describes each process and thread when it first appears. */
final class Tracks {
    /** Virtual threads are unbounded in number. A thread that was evicted is described again. */
    private static final int MAX_THREADS = 20_000;

    /** Above the ids that Linux gives. For rows that are no thread, and processes whose id is unknown or taken. */
    private static final int MADE_UP_IDS = 1 << 30;

    private static final int LOSSES = MADE_UP_IDS;
    private static final int NO_THREAD = MADE_UP_IDS + 1;
    private static final int JVM = MADE_UP_IDS - 1;
    private static final int FIRST_CPU = MADE_UP_IDS + 2;

    record Named(Track track, String name) {}

    private final TimelineEncoder encoder;
    private final Map<Integer, Integer> pidByProcess = new HashMap<>();
    private final Set<Integer> pids = new HashSet<>();
    private final Map<Long, Named> threads = new LinkedHashMap<>(16, 0.75f, true);
    private long lastForgottenNs = Long.MIN_VALUE;

    Tracks(TimelineEncoder encoder) {
        this.encoder = encoder;
    }

    Track ofEvent(EventCursor event) throws IOException {
        if (event.threadId() != EventCursor.UNKNOWN) {
            String name = event.threadName();
            return find(event, (int) event.threadId() & Integer.MAX_VALUE, name == null ? "" : name);
        }
        return event.cpu() == EventCursor.UNKNOWN
                ? find(event, NO_THREAD, "events")
                : find(event, FIRST_CPU + event.cpu(), "CPU " + event.cpu());
    }

    /** A thread of the event's process that it names. One that has a name keeps it. */
    Track ofOtherThread(EventCursor event, long id, @Nullable String name) throws IOException {
        return find(
                        event.process(),
                        event.timeNs(),
                        (int) id & Integer.MAX_VALUE,
                        Objects.requireNonNullElse(name, ""),
                        false)
                .track();
    }

    Named ofSwitched(TracedProcess process, long id, long timeNs) throws IOException {
        return find(process, timeNs, (int) id & Integer.MAX_VALUE, "", false);
    }

    Track ofJvm(EventCursor event) throws IOException {
        return find(event, JVM, "JVM");
    }

    Track ofLosses(EventCursor loss) throws IOException {
        return find(loss, LOSSES, "losses");
    }

    private Track find(EventCursor cursor, int tid, String name) throws IOException {
        return find(cursor.process(), cursor.timeNs(), tid, name, true).track();
    }

    private Named find(TracedProcess process, long timeNs, int tid, String name, boolean renames) throws IOException {
        // Scrambled, since Long.hashCode XORs the two halves, and both are small.
        long key = ((long) process.index() << Integer.SIZE | Integer.toUnsignedLong(tid)) * 0x9E3779B97F4A7C15L;
        Named known = threads.get(key);
        if (known != null
                && (known.name().equals(name)
                        || (!renames && (name.isEmpty() || !known.name().isEmpty())))) {
            return known;
        }
        Track track = known == null ? new Track(pid(process), tid, lastForgottenNs) : known.track();
        encoder.thread(track, name.isEmpty() ? Labels.thread(tid, null) : name);
        Named named = new Named(track, name);
        threads.put(key, named);
        if (threads.size() > MAX_THREADS) {
            Iterator<Named> leastRecent = threads.values().iterator();
            leastRecent.next();
            leastRecent.remove();
            lastForgottenNs = timeNs;
        }
        return named;
    }

    private int pid(TracedProcess process) throws IOException {
        Integer known = pidByProcess.get(process.index());
        if (known != null) {
            return known;
        }
        boolean own = process.pid() > 0 && process.pid() < MADE_UP_IDS && pids.add((int) process.pid());
        int pid = own ? (int) process.pid() : MADE_UP_IDS + process.index();
        String name = own && !process.service().isEmpty() ? process.service() : Labels.process(process);
        encoder.process(pid, own || process.host().isEmpty() ? name : name + " on " + process.host());
        pidByProcess.put(process.index(), pid);
        return pid;
    }
}
