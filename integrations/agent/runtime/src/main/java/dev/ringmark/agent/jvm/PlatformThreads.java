package dev.ringmark.agent.jvm;

import dev.ringmark.format.IdRanges;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/**
 * Follows which platform threads exist. Any other thread that writes an event is virtual, and knowing that in this way
 * costs a virtual thread and the writer nothing. Not thread-safe.
 */
final class PlatformThreads {
    private static final String START = "jdk.ThreadStart";

    /** JFR has other events for virtual threads. */
    static final List<String> EVENTS = List.of(START, "jdk.ThreadEnd");

    /** The low 32 bits, as events have them. */
    private final Set<Long> ids = new HashSet<>();

    private Set<Long> ended = new HashSet<>();
    private Set<Long> endedEarlier = new HashSet<>();

    /** Unlike a thread dump, this needs no safepoint. */
    static List<Thread> alive() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[256];
        int count = root.enumerate(threads);
        while (count == threads.length) {
            threads = new Thread[2 * count];
            count = root.enumerate(threads);
        }
        return Arrays.asList(threads).subList(0, count);
    }

    /** Starts again from the threads that are alive. */
    void reset() {
        ended.addAll(ids);
        for (Thread thread : alive()) {
            long id = lowBitsOf(thread.getId());
            ids.add(id);
            ended.remove(id);
        }
    }

    void accept(RecordedEvent event) {
        RecordedThread thread = event.getThread("thread");
        if (thread != null && thread.getJavaThreadId() > 0) {
            long id = lowBitsOf(thread.getJavaThreadId());
            ids.add(id);
            if (!event.getEventType().getName().equals(START)) {
                ended.add(id);
            }
        }
    }

    /** Those that have lived since the previous call. One that has ended is given once more, as flushes overlap. */
    List<String> takeIds() {
        List<String> texts = IdRanges.format(ids.stream().mapToLong(Long::longValue));
        ids.removeAll(endedEarlier);
        endedEarlier = ended;
        ended = new HashSet<>();
        return texts;
    }

    private static long lowBitsOf(long threadId) {
        return Integer.toUnsignedLong((int) threadId);
    }
}
