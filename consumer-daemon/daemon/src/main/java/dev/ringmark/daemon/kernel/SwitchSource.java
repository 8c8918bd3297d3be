package dev.ringmark.daemon.kernel;

import dev.ringmark.format.KernelEvents;
import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Merges the CPUs' perf records by time, and writes an event for each. It has no queue of its own: while the ring is
 * full the records stay with the kernel, which drops and counts those that do not fit.
 */
final class SwitchSource implements EventSource {
    /** The kernel stamps a record just before it publishes it. A new thread also names itself in this time. */
    private static final long DELAY_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final long MIN_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MAX_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(25);

    /** A pause is this long for each byte of room: a third of the time in which 200,000 switches a second fill it. */
    private static final long PAUSE_NS_PER_BYTE = 35;

    private final TargetProcess process;
    private final ThreadTable threads;
    private final Consumer<String> problems;
    private final PerfSession session;
    private final Coverage coverage;
    private final PriorityQueue<PerfBuffer> byTime =
            new PriorityQueue<>(Comparator.comparingLong(buffer -> buffer.timeNs));

    /** Earlier records are left out, since some CPUs have discarded theirs. */
    private final long startNs;

    /** Every record up to this time is written, or was dropped. */
    private long writtenUntilNs;

    private long lost;
    private long followedChanges;
    private boolean isBehind;
    private boolean isLimitReported;

    SwitchSource(TargetProcess process, ThreadTable threads, Consumer<String> problems) throws IOException {
        this.process = process;
        this.threads = threads;
        this.problems = problems;
        session = PerfSession.open(process);
        startNs = KernelClock.nowNs();
        writtenUntilNs = startNs;
        coverage = new Coverage(threads, writtenUntilNs);
        if (session.followsAll()) {
            process.threads().forEach(thread -> threads.get(thread).followedFromNs = writtenUntilNs);
        } else {
            reportTooManyThreads();
        }
    }

    @Override
    public long delayNs() {
        return DELAY_NS;
    }

    @Override
    public long read(KernelEventWriter out, long untilNs, boolean flushes) throws IOException {
        if (flushes && !session.hasAllCpus()) {
            throw new IOException("a CPU has come online; start the recording again");
        }
        followIdentified();
        if (coverage.omitsIdentifiedThread()) {
            cover(out);
        }
        long room = Long.MAX_VALUE;
        boolean isFull = false;
        for (PerfBuffer buffer : session.buffers()) {
            buffer.refresh();
            isFull |= buffer.isFull();
            room = Math.min(room, buffer.room());
        }
        if (isFull) {
            interruptCoverage(out);
        }
        isBehind = !merge(out, untilNs);
        if (session.release()) {
            interruptCoverage(out);
        }
        if (flushes) {
            isBehind |= !cover(out);
            session.countLosses();
            limitInheritedEvents();
        }
        out.countLost(session.lost() - lost);
        lost = session.lost();
        return Math.max(isBehind ? DELAY_NS : MIN_PAUSE_NS, Math.min(MAX_PAUSE_NS, room * PAUSE_NS_PER_BYTE));
    }

    @Override
    public boolean isBehind() {
        return isBehind;
    }

    @Override
    public void finish(KernelEventWriter out, long untilNs) {
        long left = 0;
        for (PerfBuffer buffer : session.buffers()) {
            for (; buffer.peek() && buffer.timeNs <= untilNs; buffer.advance()) {
                left += isWanted(buffer) ? 1 : 0;
            }
        }
        out.countLost(left + session.lost() - lost);
        if (session.mayLackLosses()) {
            problems.accept("the kernel may have dropped more switches than it reported; Linux 6.0 counts them all");
        }
    }

    @Override
    public void close() {
        session.close();
    }

    /** Returns false if the ring filled up first. */
    private boolean merge(KernelEventWriter out, long untilNs) {
        byTime.clear();
        for (PerfBuffer buffer : session.buffers()) {
            offer(buffer, untilNs);
        }
        for (PerfBuffer buffer = byTime.poll(); buffer != null; buffer = byTime.poll()) {
            if (isWanted(buffer) && !write(buffer, out)) {
                return false;
            } else if (buffer.isRepeat && buffer.kind == PerfBuffer.Kind.SWITCHED_IN) {
                session.dropSecondEvent(buffer.thread, buffer);
            }
            buffer.advance();
            offer(buffer, untilNs);
        }
        threads.matchByTime(untilNs);
        writtenUntilNs = Math.max(writtenUntilNs, untilNs);
        return true;
    }

    /** Before Linux 5.13, child processes inherit the events too. */
    private boolean isWanted(PerfBuffer record) {
        return record.pid == process.pid() && !record.isRepeat && record.timeNs >= startNs;
    }

    private void offer(PerfBuffer buffer, long untilNs) {
        if (buffer.peek() && buffer.timeNs <= untilNs) {
            byTime.add(buffer);
        }
    }

    private boolean write(PerfBuffer record, KernelEventWriter out) {
        threads.matchByTime(record.timeNs);
        KernelThread thread = threads.get(record.thread);
        if (thread.endedNs < record.timeNs) {
            // Its id is in use again.
            forget(thread);
            threads.forget(thread);
            thread = threads.get(record.thread);
        }
        if (!out.putSwitch(record.timeNs, thread, record.kind.state, record.cpu)) {
            return false;
        }
        if (session.followsAll()) {
            thread.followedFromNs = Long.MIN_VALUE;
        }
        thread.lastSwitchNs = record.timeNs;
        thread.cpu = record.kind.state == KernelEvents.RUNNING ? record.cpu : -1;
        if (record.kind == PerfBuffer.Kind.ENDED) {
            thread.endedNs = record.timeNs;
        }
        writtenUntilNs = Math.max(writtenUntilNs, record.timeNs);
        if (isPacketFull(out)) {
            cover(out);
        }
        return true;
    }

    /** Each packet ends with its coverage, so that none vouches for switches that were overwritten or deleted. */
    private boolean cover(KernelEventWriter out) {
        boolean isWritten = coverage.write(out, writtenUntilNs);
        if (isWritten) {
            threads.forgetEnded(writtenUntilNs, this::forget);
        }
        if (out.ring.room() > 0 && isPacketFull(out)) {
            out.ring.commit();
        }
        return isWritten;
    }

    private boolean isPacketFull(KernelEventWriter out) {
        return out.ring.room() < 2 * KernelEventWriter.MAX_SWITCH_BYTES + coverage.reserveBytes();
    }

    /** A full buffer has dropped nothing that is older than what was written, and nothing that is yet to come. */
    private void interruptCoverage(KernelEventWriter out) {
        cover(out);
        coverage.skipTo(KernelClock.nowNs());
        threads.forgetCpus();
    }

    private void forget(KernelThread ended) {
        if (!session.followsAll()) {
            session.unfollow(ended.id);
        }
    }

    private void limitInheritedEvents() {
        if (session.followsAll() && session.exceedsLimit(threads.all().size())) {
            session.stopFollowingAll();
            threads.all().forEach(thread -> thread.followedFromNs = KernelThread.NEVER);
            followedChanges = -1;
            reportTooManyThreads();
        }
    }

    private void reportTooManyThreads() {
        problems.accept("it has too many threads for ulimit -n or the property " + KernelLimits.MAX_EVENTS_PROPERTY
                + ", so only those that write events are followed, up to " + session.maxThreads());
    }

    /** Where descriptors do not suffice for all threads, those that write events get them. */
    private void followIdentified() throws IOException {
        if (session.followsAll() || followedChanges == threads.changes()) {
            return;
        }
        followedChanges = threads.changes();
        for (KernelThread thread : threads.all()) {
            if (thread.javaId == 0 || thread.followedFromNs != KernelThread.NEVER) {
                continue;
            }
            if (session.follow(thread.id)) {
                thread.followedFromNs = KernelClock.nowNs();
            } else if (!isLimitReported && process.hasThread(thread.id)) {
                isLimitReported = true;
                problems.accept("more than " + session.maxThreads() + " threads write events, and the trace lacks the"
                        + " context switches of the rest");
            }
        }
    }
}
