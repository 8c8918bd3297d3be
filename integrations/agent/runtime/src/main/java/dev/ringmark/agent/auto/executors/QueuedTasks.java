package dev.ringmark.agent.auto.executors;

import dev.ringmark.agent.auto.Request;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Knows the requests of the tasks that wait in thread pools.
 *
 * <p>One {@code Runnable} may wait many times, and nothing tells its runs apart. So it has a request only while all of
 * its waiting hand-offs are of that one. To know that, hand-offs outside requests are counted too, but only for the
 * classes that a request has given to that pool. A task that leaves a queue unseen stays counted, which makes its later
 * runs lose their request and never gives them a wrong one.
 */
final class QueuedTasks {
    private static final int MAX_POOLS = 10_000;
    private static final int MAX_CLASSES_PER_POOL = 1_000;
    private static final int LOCKS = 64;

    /** One task's hand-offs, under its lock. */
    private static final class Waiting {
        /** The oldest first; empty once the request is uncertain. */
        final ArrayDeque<Handoff> handoffs = new ArrayDeque<>(1);

        int count;

        void add(@Nullable Handoff handoff) {
            Handoff oldest = handoffs.peekFirst();
            if (handoff != null && (count == 0 || (oldest != null && oldest.request() == handoff.request()))) {
                handoffs.addLast(handoff);
            } else {
                handoffs.clear();
            }
            count++;
        }
    }

    private final Tracing tracing;
    private final WeakIdentityMap<Waiting> tasks;
    private final WeakIdentityMap<Set<String>> countedClassesByPool;
    private final Object[] locks = new Object[LOCKS];

    QueuedTasks(Tracing tracing) {
        this.tracing = tracing;
        tasks = tracing.newMap(Handoff.MAX_WAITING);
        countedClassesByPool = tracing.newMap(MAX_POOLS);
        Arrays.setAll(locks, index -> new Object());
    }

    /** Notes that the current thread hands the task over, inside a request or not. */
    void add(ThreadPoolExecutor pool, Object task, long delayNs) throws IllegalAccessException {
        Request request = tracing.requests().current();
        // A future runs only once.
        boolean mayRepeat = !(task instanceof Future);
        if (request != null) {
            if ((mayRepeat && !startCounting(pool, task.getClass())) || !put(task, Handoff.of(request, delayNs))) {
                tracing.countLoss();
            }
        } else if (!mayRepeat) {
            forget(task);
        } else if (isCounted(pool, task.getClass())) {
            put(task, null);
        }
    }

    /** For a task that begins to run. Null if it has no request, or none for certain. */
    @Nullable
    Handoff take(ThreadPoolExecutor pool, Object task) {
        return remove(pool, task, true);
    }

    /** Undoes the latest {@link #add}. */
    void withdraw(ThreadPoolExecutor pool, Object task) {
        remove(pool, task, false);
    }

    void forget(Object future) {
        tasks.remove(future);
    }

    private boolean put(Object task, @Nullable Handoff handoff) {
        synchronized (lockOf(task)) {
            Waiting known = tasks.get(task);
            Waiting waiting = known == null ? new Waiting() : known;
            boolean hasRoom = waiting.count < Handoff.MAX_WAITING;
            waiting.add(hasRoom ? handoff : null);
            return known == null ? tasks.put(task, waiting) : hasRoom;
        }
    }

    private @Nullable Handoff remove(ThreadPoolExecutor pool, Object task, boolean oldest) {
        if (!(task instanceof Future || isCounted(pool, task.getClass())) || tasks.get(task) == null) {
            return null;
        }
        synchronized (lockOf(task)) {
            Waiting waiting = tasks.get(task);
            if (waiting == null) {
                return null;
            }
            if (--waiting.count == 0) {
                tasks.remove(task);
            }
            return oldest ? waiting.handoffs.pollFirst() : waiting.handoffs.pollLast();
        }
    }

    private boolean isCounted(ThreadPoolExecutor pool, Class<?> type) {
        Set<String> counted = countedClassesByPool.get(pool);
        return counted != null && counted.contains(type.getName());
    }

    /** Returns false if there is no room. */
    private boolean startCounting(ThreadPoolExecutor pool, Class<?> type) throws IllegalAccessException {
        if (isCounted(pool, type)) {
            return true;
        }
        Set<String> counted;
        synchronized (lockOf(pool)) {
            counted = countedClassesByPool.get(pool);
            if (counted == null) {
                counted = ConcurrentHashMap.newKeySet();
                if (!countedClassesByPool.put(pool, counted)) {
                    return false;
                }
            }
        }
        Queue<Runnable> queue = pool.getQueue();
        if (counted.size() >= MAX_CLASSES_PER_POOL || queue.size() > Handoff.MAX_WAITING) {
            return false;
        }
        // Under no monitor: that would pin a virtual thread while it waits for the queue's lock.
        if (counted.add(type.getName()) && !queue.isEmpty()) {
            countBacklog(queue, type);
        }
        return true;
    }

    /** Counts what was queued before the class was counted, or before the recording. */
    private void countBacklog(Queue<Runnable> queue, Class<?> type) throws IllegalAccessException {
        IdentityHashMap<Object, Integer> backlog = new IdentityHashMap<>();
        for (Object queued : queue.toArray()) {
            Object task = OpenTelemetryWrapper.unwrap(queued);
            if (task.getClass() == type) {
                backlog.merge(task, 1, Integer::sum);
            }
        }
        for (Map.Entry<Object, Integer> entry : backlog.entrySet()) {
            Object task = entry.getKey();
            synchronized (lockOf(task)) {
                Waiting known = tasks.get(task);
                for (int count = known == null ? 0 : known.count; count < entry.getValue(); count++) {
                    put(task, null);
                }
            }
        }
    }

    private Object lockOf(Object key) {
        return locks[System.identityHashCode(key) & (LOCKS - 1)];
    }
}
