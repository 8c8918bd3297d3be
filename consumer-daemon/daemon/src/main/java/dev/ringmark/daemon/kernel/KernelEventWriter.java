package dev.ringmark.daemon.kernel;

import dev.ringmark.format.KernelEvents;
import dev.ringmark.format.LossCause;
import dev.ringmark.format.TextLayout;
import dev.ringmark.ring.KernelRing;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.RecordingFiles;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the {@link KernelEvents} into one recording's ring. It takes times on the kernel's clock. Each {@code put}
 * returns false, and writes nothing, if the ring is full.
 */
final class KernelEventWriter {
    /** A tag, seconds and nanoseconds. */
    private static final int TIME_BYTES = 1 + Long.BYTES + Integer.BYTES;

    static final int MAX_SWITCH_BYTES = KernelRing.MAX_HEADER_BYTES + 1 + Short.BYTES + Integer.BYTES;

    /** Without its text. */
    static final int MAX_COVERAGE_BYTES = KernelRing.MAX_HEADER_BYTES + 2 * TIME_BYTES + TextLayout.LENGTH_BYTES;

    private static final int MAX_RUN_QUEUE_BYTES = KernelRing.MAX_HEADER_BYTES + 3 * TIME_BYTES;
    private static final long NS_PER_SECOND = 1_000_000_000L;

    /** The name of the thread that coverage seems to come from. */
    private static final String COVERAGE_THREAD = "scheduler";

    final KernelRing ring;

    private final RingFile rings;
    private final ThreadTable threads;
    private final long epochOffsetNs;
    private final long namespaceOffsetNs;
    private long offsetNs;

    /** The thread whose name holds for the Java id 0, which all unknown threads share. */
    private @Nullable KernelThread lastUnknown;

    KernelEventWriter(RecordingFiles recording, ThreadTable threads, long namespaceOffsetNs) {
        this.threads = threads;
        this.namespaceOffsetNs = namespaceOffsetNs;
        rings = recording.rings();
        ring = new KernelRing(rings, recording.info().overwrites());
        epochOffsetNs = recording.info().origin().epochOffsetNs();
        followClock();
        threads.all().forEach(thread -> thread.namedInPacket = -1);
    }

    /** Takes up the time for which the machine was suspended, which the trace's clock counts and the kernel's not. */
    void followClock() {
        offsetNs = namespaceOffsetNs + rings.suspendedNs();
    }

    boolean putSwitch(long timeNs, KernelThread thread, byte state, int cpu) {
        if (!ring.makeRoom(MAX_SWITCH_BYTES, timeNs + offsetNs)) {
            return false;
        }
        ring.begin(KernelEvents.SWITCH.id(), timeNs + offsetNs, thread.javaId, nameIfNeeded(thread))
                .put(state)
                .putShort((short) cpu)
                .putInt(thread.id);
        ring.publish();
        return true;
    }

    boolean putCoverage(long sinceNs, long untilNs, String javaIds) {
        if (!ring.makeRoom(MAX_COVERAGE_BYTES + javaIds.length(), untilNs + offsetNs)) {
            return false;
        }
        lastUnknown = null;
        ByteBuffer fields = ring.begin(KernelEvents.COVERAGE.id(), untilNs + offsetNs, 0, COVERAGE_THREAD);
        putWindow(fields, sinceNs, untilNs);
        fields.putShort((short) javaIds.length()).put(javaIds.getBytes(StandardCharsets.US_ASCII));
        ring.publish();
        return true;
    }

    boolean putRunQueue(KernelThread thread, long sinceNs, long untilNs, long waitedNs) {
        if (!ring.makeRoom(MAX_RUN_QUEUE_BYTES, untilNs + offsetNs)) {
            return false;
        }
        ByteBuffer fields =
                ring.begin(KernelEvents.RUN_QUEUE.id(), untilNs + offsetNs, thread.javaId, nameIfNeeded(thread));
        putWindow(fields, sinceNs, untilNs);
        putTime(fields, waitedNs);
        ring.publish();
        return true;
    }

    void countLost(long events) {
        if (events > 0) {
            long total = rings.losses().total(LossCause.KERNEL_DROPPED) + events;
            rings.losses().set(LossCause.KERNEL_DROPPED, total, KernelClock.nowNs() + offsetNs);
        }
    }

    private @Nullable String nameIfNeeded(KernelThread thread) {
        if (thread.namedInPacket == ring.packetsOpened() && (thread.javaId != 0 || thread.equals(lastUnknown))) {
            return null;
        }
        String name = threads.nameOf(thread);
        thread.namedInPacket = ring.packetsOpened();
        lastUnknown = thread.javaId == 0 ? thread : lastUnknown;
        return name;
    }

    private void putWindow(ByteBuffer fields, long sinceNs, long untilNs) {
        putTime(fields, sinceNs + offsetNs + epochOffsetNs);
        putTime(fields, untilNs + offsetNs + epochOffsetNs);
    }

    private static void putTime(ByteBuffer fields, long ns) {
        fields.put((byte) 1).putLong(Math.floorDiv(ns, NS_PER_SECOND)).putInt((int) Math.floorMod(ns, NS_PER_SECOND));
    }
}
