package dev.ringmark.daemon.kernel;

import dev.ringmark.daemon.process.Libc;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The perf events on one process: a buffer for each CPU, and an event for each CPU and thread, since the kernel lets
 * threads share a buffer only that way. Later threads inherit their events and take no descriptor. If the threads are
 * too many at the start, nothing is inherited, and the caller says which to {@link #follow}. Not thread-safe.
 */
final class PerfSession implements AutoCloseable {
    /** Threads that start while the events are being opened need another listing. */
    private static final int MAX_LISTINGS = 8;

    private final PerfEvents events;
    private final TargetProcess process;
    private final List<Integer> cpus;
    private final int bufferBytes;
    private final int maxThreads;
    private final List<PerfBuffer> buffers = new ArrayList<>();

    /** Each thread's descriptors, in the order of the buffers. */
    private final Map<Integer, int[]> descriptors = new HashMap<>();

    /** Those that started meanwhile, and so may have inherited an event besides their own. */
    private final Set<Integer> lateThreads = new HashSet<>();

    /** For each buffer: the drops of the events that are closed, and of all as last read from them. */
    private final long[] lostByClosed;

    private final long[] countedLost;
    private final boolean[] wasFull;
    private boolean followsAll;

    private PerfSession(PerfEvents events, TargetProcess process) throws IOException {
        this.events = events;
        this.process = process;
        cpus = KernelLimits.onlineCpus();
        maxThreads = KernelLimits.descriptors() / cpus.size() - 1;
        if (maxThreads < 1) {
            throw new IOException("too few descriptors are left for " + cpus.size()
                    + " CPUs; raise ulimit -n, or the property " + KernelLimits.MAX_EVENTS_PROPERTY);
        }
        lostByClosed = new long[cpus.size()];
        countedLost = new long[cpus.size()];
        wasFull = new boolean[cpus.size()];
        bufferBytes = KernelLimits.reserveBufferBytes(cpus.size());
    }

    static PerfSession open(TargetProcess process) throws IOException {
        PerfSession session = new PerfSession(PerfEvents.load(), process);
        try {
            session.start();
            return session;
        } catch (IOException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    List<PerfBuffer> buffers() {
        return buffers;
    }

    boolean followsAll() {
        return followsAll;
    }

    int maxThreads() {
        return maxThreads;
    }

    /** False once a CPU has come online, on which no switch is seen. */
    boolean hasAllCpus() throws IOException {
        return cpus.containsAll(KernelLimits.onlineCpus());
    }

    /** Returns false if the thread has ended, or no descriptors are left for it. */
    boolean follow(int thread) throws IOException {
        if (descriptors.size() >= maxThreads || !process.hasThread(thread)) {
            return false;
        }
        int[] opened = new int[buffers.size()];
        Arrays.fill(opened, PerfEvents.GONE);
        descriptors.put(thread, opened);
        for (int i = 0; i < opened.length; i++) {
            opened[i] = events.follow(process, thread, buffers.get(i), followsAll);
        }
        return true;
    }

    /** Whether that many threads would have inherited more events than one service may have. */
    boolean exceedsLimit(int threads) {
        return (long) threads * cpus.size() > KernelLimits.MAX_EVENTS;
    }

    /** Closes every thread's events. From then on it follows only the threads that the caller names. */
    void stopFollowingAll() {
        followsAll = false;
        List.copyOf(descriptors.keySet()).forEach(this::unfollow);
        lateThreads.clear();
    }

    /** Only unless it {@link #followsAll}, where other threads' events descend from this one's. */
    void unfollow(int thread) {
        int[] opened = descriptors.remove(thread);
        for (int i = 0; opened != null && i < opened.length; i++) {
            close(opened, i);
        }
    }

    /** Closes the thread's own event on that CPU, now that it is seen to have inherited one too. */
    void dropSecondEvent(int thread, PerfBuffer buffer) {
        int[] opened = descriptors.get(thread);
        if (opened != null && lateThreads.contains(thread)) {
            close(opened, buffers.indexOf(buffer));
        }
    }

    /** Gives the records that were read back to the kernel, and returns whether it may have dropped any until now. */
    boolean release() {
        boolean any = false;
        for (int i = 0; i < buffers.size(); i++) {
            if (buffers.get(i).release()) {
                wasFull[i] = true;
                any = true;
            }
        }
        return any;
    }

    /** Asks each event of a buffer that was full for its drops, since the buffer may not report the last ones. */
    void countLosses() {
        for (int i = 0; i < buffers.size(); i++) {
            if (wasFull[i] && events.countsLosses()) {
                wasFull[i] = false;
                countedLost[i] = lostByClosed[i];
                for (int[] opened : descriptors.values()) {
                    countedLost[i] += opened[i] == PerfEvents.GONE ? 0 : events.lostBy(opened[i]);
                }
            }
        }
    }

    /** Whether {@link #lost} may be too low even after {@link #countLosses}, which needs Linux 6.0. */
    boolean mayLackLosses() {
        for (boolean full : wasFull) {
            if (full) {
                return true;
            }
        }
        return false;
    }

    long lost() {
        long lost = 0;
        for (int i = 0; i < buffers.size(); i++) {
            lost += Math.max(countedLost[i], buffers.get(i).reportedLost());
        }
        return lost;
    }

    @Override
    public void close() {
        descriptors.values().stream()
                .flatMapToInt(Arrays::stream)
                .filter(descriptor -> descriptor != PerfEvents.GONE)
                .forEach(Libc::close);
        buffers.forEach(PerfBuffer::close);
        KernelLimits.release(bufferBytes, cpus.size());
    }

    private void start() throws IOException {
        events.checkAccess(process);
        for (int cpu : cpus) {
            buffers.add(PerfBuffer.open(events, cpu, bufferBytes));
        }
        List<Integer> threads = process.threads();
        // With some to spare for the later listings.
        followsAll = threads.size() + threads.size() / 8 <= maxThreads;
        for (int listing = 0; followsAll && !threads.isEmpty() && listing < MAX_LISTINGS; listing++) {
            for (int thread : threads) {
                if (follow(thread) && listing > 0) {
                    lateThreads.add(thread);
                }
                discardRecords();
            }
            threads = process.threads();
            threads.removeIf(descriptors::containsKey);
        }
    }

    /** The recording has not begun, and a thread's records are incomplete until it has an event on every CPU. */
    private void discardRecords() {
        for (PerfBuffer buffer : buffers) {
            for (buffer.refresh(); buffer.peek(); buffer.advance()) {
                if (buffer.isRepeat && buffer.kind == PerfBuffer.Kind.SWITCHED_IN) {
                    dropSecondEvent(buffer.thread, buffer);
                }
            }
        }
        release();
    }

    private void close(int[] opened, int buffer) {
        if (opened[buffer] != PerfEvents.GONE) {
            lostByClosed[buffer] += events.lostBy(opened[buffer]);
            Libc.close(opened[buffer]);
            opened[buffer] = PerfEvents.GONE;
        }
    }
}
