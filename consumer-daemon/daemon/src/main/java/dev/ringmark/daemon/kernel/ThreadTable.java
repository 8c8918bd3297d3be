package dev.ringmark.daemon.kernel;

import dev.ringmark.ring.ThreadLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;

/** Maps one process's kernel threads to its Java threads. Times are on the kernel's clock. Not thread-safe. */
final class ThreadTable {
    /** Bounds what a damaged {@link ThreadLog} can add. */
    private static final int MAX_ANNOUNCED = 1 << 17;

    private final TargetProcess process;
    private final Int2ObjectHashMap<KernelThread> byId = new Int2ObjectHashMap<>();

    /** The rest is only for a process with a PID namespace of its own. */
    private final Map<Integer, KernelThread> byInnerId = new HashMap<>();

    /** Threads that ended before their inner ids could be read, and the entries that may be theirs. */
    private final Set<KernelThread> withoutInnerId = new HashSet<>();

    private final PriorityQueue<ThreadLog.Entry> unmatched =
            new PriorityQueue<>(Comparator.comparingLong(ThreadLog.Entry::timeNs));

    private long changes;
    private long allIdentifiedFromNs = Long.MIN_VALUE;

    ThreadTable(TargetProcess process) {
        this.process = process;
    }

    Collection<KernelThread> all() {
        return byId.values();
    }

    /** Rises whenever a thread gains a Java id, or one that has it is forgotten. */
    long changes() {
        return changes;
    }

    /** The latest {@link KernelThread#identifiedFromNs}. */
    long allIdentifiedFromNs() {
        return allIdentifiedFromNs;
    }

    KernelThread get(int id) {
        KernelThread thread = byId.get(id);
        if (thread == null) {
            thread = new KernelThread(id, process.isNested() ? process.innerId(id) : id);
            byId.put(id, thread);
            if (thread.innerId == 0) {
                withoutInnerId.add(thread);
            } else if (process.isNested()) {
                byInnerId.put(thread.innerId, thread);
            }
        }
        return thread;
    }

    /** Never empty, since a thread without a Java id would otherwise show under the name of the one before. */
    String nameOf(KernelThread thread) {
        String name = thread.name;
        if (name == null) {
            name = process.nameOf(thread.id);
            name = name.isEmpty() ? "thread-" + thread.id : name;
            thread.rename(name);
        }
        return name;
    }

    /** Takes up what threads have said of themselves. */
    void learn(List<ThreadLog.Entry> entries) {
        if (process.isNested() && entries.stream().anyMatch(entry -> !byInnerId.containsKey(entry.kernelId()))) {
            process.threads().forEach(this::get);
        }
        for (ThreadLog.Entry entry : entries) {
            if (entry.kernelId() > 0 && byId.size() + unmatched.size() < MAX_ANNOUNCED) {
                KernelThread thread = process.isNested() ? byInnerId.get(entry.kernelId()) : get(entry.kernelId());
                if (thread == null) {
                    unmatched.add(entry);
                } else {
                    identify(thread, entry);
                }
            }
        }
    }

    /**
     * Finds the threads of the unmatched entries up to that time: each is the one that was on the entry's CPU then. Call
     * it once all earlier switches are noted, and no later one.
     */
    void matchByTime(long untilNs) {
        while (!unmatched.isEmpty() && unmatched.element().timeNs() <= untilNs) {
            ThreadLog.Entry entry = unmatched.remove();
            List<KernelThread> running = withoutInnerId.stream()
                    .filter(thread -> thread.cpu >= 0 && thread.lastSwitchNs <= entry.timeNs())
                    .filter(thread -> thread.javaId == 0 && (entry.cpu() < 0 || entry.cpu() == thread.cpu))
                    .toList();
            if (running.size() == 1) {
                identify(running.get(0), entry);
            }
        }
    }

    /** Call it after lost switches, which leave it unknown where threads are running. */
    void forgetCpus() {
        withoutInnerId.forEach(thread -> thread.cpu = -1);
    }

    /** Finds the threads whose ends were not reported, and has the names of new ones read again. */
    void sweep() {
        Set<Integer> alive = new HashSet<>(process.threads());
        for (KernelThread thread : byId.values()) {
            // A listing can pass over threads while others end.
            if (thread.endedNs == KernelThread.NEVER && !alive.contains(thread.id) && !process.hasThread(thread.id)) {
                // Read only now, since a later record would be taken for a new thread with its id.
                thread.endedNs = KernelClock.nowNs();
            } else if (!thread.isNameSettled && alive.contains(thread.id)) {
                thread.isNameSettled = true;
                thread.rename(null);
            }
        }
    }

    /** Forgets the threads that had ended by that time, and passes each to the listener. */
    void forgetEnded(long untilNs, Consumer<KernelThread> listener) {
        List<KernelThread> ended = new ArrayList<>();
        for (KernelThread thread : byId.values()) {
            if (thread.endedNs <= untilNs) {
                ended.add(thread);
            }
        }
        ended.forEach(this::forget);
        ended.forEach(listener);
    }

    void forget(KernelThread thread) {
        byId.remove(thread.id);
        byInnerId.remove(thread.innerId, thread);
        withoutInnerId.remove(thread);
        changes += thread.javaId == 0 ? 0 : 1;
    }

    private void identify(KernelThread thread, ThreadLog.Entry entry) {
        if (thread.javaId != entry.javaId()) {
            thread.javaId = entry.javaId();
            thread.identifiedFromNs = thread.lastSwitchNs > entry.timeNs() ? thread.lastSwitchNs : Long.MIN_VALUE;
            allIdentifiedFromNs = Math.max(allIdentifiedFromNs, thread.identifiedFromNs);
            changes++;
        }
        thread.isNameSettled = !entry.name().isEmpty();
        thread.rename(thread.isNameSettled ? entry.name() : null);
    }
}
