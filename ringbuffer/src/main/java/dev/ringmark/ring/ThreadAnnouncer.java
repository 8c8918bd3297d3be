package dev.ringmark.ring;

import dev.ringmark.os.Parking;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Puts each platform thread that writes events in the {@link ThreadLog}. Java has no call for a thread's kernel id, so
 * the thread itself asks {@code /proc}, once. Only writers of a recording with the kernel's events call this.
 */
public final class ThreadAnnouncer {
    private static final int SLOTS = 4096;
    private static final int TICKS_BETWEEN_CHECKS = 20;

    private static final String THREAD_SELF = "/proc/thread-self";
    private static final String IDS_KEY = "\nNSpid:\t";

    private static final int KERNEL_ID = 0;
    private static final int ENTRY_NUMBER = 1;
    private static final int NAME_HASH = 2;
    private static final int FIRST_TIME = 3;
    private static final int FIRST_CPU = 4;
    private static final long NEVER = -ThreadLog.ENTRIES;

    /** Null before JDK 19. */
    private static final @Nullable Class<?> VIRTUAL_THREAD = virtualThreadClass();

    /** Each thread's last entry. An array, since a class of Ringmark's would keep its class loader alive. */
    @SuppressWarnings("ThreadLocalUsage") // Each recording has a log of its own.
    private final ThreadLocal<long[]> lastEntry = new ThreadLocal<>();

    /** The threads that need not look at their entries now. A race or a collision only makes one look again. */
    private final long[] checked = new long[SLOTS];

    private final ThreadLog log;
    private final Clock clock;

    /** Whether {@code /proc} belongs to an outer PID namespace, so that its paths have other ids than ours. */
    private final boolean hasOuterProc = namespaceIds().length > 1;

    private final AtomicInteger appending = new AtomicInteger();
    private volatile boolean closed;
    private volatile long latestEntry;
    private int ticks;

    private ThreadAnnouncer(RingFile file, Clock clock) {
        this.clock = clock;
        log = new ThreadLog(file);
    }

    /** Announces this thread, so that no thread of the service has to load the classes for that. */
    static ThreadAnnouncer start(RingFile file, Clock clock) {
        ThreadAnnouncer announcer = new ThreadAnnouncer(file, clock);
        announcer.announce();
        return announcer;
    }

    public void announce() {
        Thread thread = Thread.currentThread();
        long id = thread.getId();
        if (checked[(int) id & (SLOTS - 1)] != id && thread.getClass() != VIRTUAL_THREAD) {
            check(thread);
        }
    }

    /** Now and then has each thread check its entry at its next event. For one thread only. */
    void tick() {
        if (++ticks % TICKS_BETWEEN_CHECKS == 0) {
            Arrays.fill(checked, 0);
        }
    }

    /** Returns false if a thread may still touch the log, whose file must then not be truncated. */
    boolean closeBy(long deadlineNs) {
        closed = true;
        while (appending.get() > 0 && System.nanoTime() - deadlineNs < 0) {
            Parking.pause(50_000);
        }
        return appending.get() == 0;
    }

    /** Appends an entry if the thread has none, has another name, or if its entry may soon be overwritten. */
    private void check(Thread thread) {
        long[] last = lastEntry.get();
        if (last == null) {
            last = new long[] {0, NEVER, 0, 0, 0};
            // Set first, since a probe on the JDK's file classes would come here again.
            lastEntry.set(last);
            last[KERNEL_ID] = kernelId();
            long reading = clock.read();
            last[FIRST_TIME] = clock.timeNs(reading);
            last[FIRST_CPU] = clock.cpu(reading);
        }
        String name = thread.getName();
        boolean isStale = latestEntry - last[ENTRY_NUMBER] > ThreadLog.ENTRIES / 2;
        if (last[KERNEL_ID] != 0 && (last[ENTRY_NUMBER] == NEVER || isStale || last[NAME_HASH] != name.hashCode())) {
            appending.incrementAndGet();
            try {
                if (!closed) {
                    last[ENTRY_NUMBER] = log.append(
                            last[FIRST_TIME], (int) last[FIRST_CPU], thread.getId(), (int) last[KERNEL_ID], name);
                    last[NAME_HASH] = name.hashCode();
                    latestEntry = last[ENTRY_NUMBER];
                }
            } finally {
                appending.decrementAndGet();
            }
        }
        checked[(int) thread.getId() & (SLOTS - 1)] = thread.getId();
    }

    /** In this process's PID namespace; 0 if it is unknown. */
    private int kernelId() {
        try {
            if (hasOuterProc) {
                String[] ids = namespaceIds();
                return Integer.parseInt(ids[ids.length - 1]);
            }
            String link = Files.readSymbolicLink(Path.of(THREAD_SELF)).toString();
            return Integer.parseInt(link.substring(link.lastIndexOf('/') + 1));
        } catch (IOException | RuntimeException | OutOfMemoryError unknown) {
            return 0;
        }
    }

    /** This thread's ids, from the namespace of {@code /proc} inwards. It uses no channel, which an interrupt closes. */
    private static String[] namespaceIds() {
        try (InputStream in = new FileInputStream(THREAD_SELF + "/status")) {
            String status = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            int key = status.indexOf(IDS_KEY);
            int start = key + IDS_KEY.length();
            return (key < 0 ? "" : status.substring(start, status.indexOf('\n', start))).split("\t", -1);
        } catch (IOException | SecurityException unknown) {
            return new String[] {""};
        }
    }

    private static @Nullable Class<?> virtualThreadClass() {
        try {
            return Class.forName("java.lang.VirtualThread", false, null);
        } catch (ClassNotFoundException olderJdk) {
            return null;
        }
    }
}
