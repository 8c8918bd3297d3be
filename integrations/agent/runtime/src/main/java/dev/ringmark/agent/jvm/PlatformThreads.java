package dev.ringmark.agent.jvm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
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

    /** With one more range, this still fits a text field. */
    private static final int MAX_CHARS = 4000;

    /** The low 32 bits, as events have them. */
    private final NavigableSet<Long> ids = new TreeSet<>();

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
        List<String> texts = ranges(ids);
        ids.removeAll(endedEarlier);
        endedEarlier = ended;
        ended = new HashSet<>();
        return texts;
    }

    /** Such as {@code 1,9-12}, in as many texts as it takes. */
    static List<String> ranges(NavigableSet<Long> ids) {
        List<String> texts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (long id : ids) {
            if (!ids.contains(id - 1)) {
                if (text.length() > MAX_CHARS) {
                    texts.add(text.toString());
                    text.setLength(0);
                }
                text.append(text.isEmpty() ? "" : ",").append(id);
            } else if (!ids.contains(id + 1)) {
                text.append('-').append(id);
            }
        }
        texts.add(text.toString());
        return texts;
    }

    private static long lowBitsOf(long threadId) {
        return Integer.toUnsignedLong((int) threadId);
    }
}
