package dev.ringmark.daemon.kernel;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import dev.ringmark.daemon.process.Libc;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Opens perf events that count nothing, and only report context switches. See perf_event_open(2). */
final class PerfEvents {
    /** In place of a descriptor: the thread has ended. */
    static final int GONE = -1;

    private static final int ATTRIBUTE_BYTES = 96;
    private static final int TYPE_SOFTWARE = 1;
    private static final long COUNT_SW_DUMMY = 9;
    private static final long SAMPLE_TID_AND_TIME = 2 | 4;
    private static final long FORMAT_LOST = 1 << 4;
    private static final int CLOCK_MONOTONIC = 1;
    private static final long FLAG_FD_CLOEXEC = 8;
    private static final long IOC_SET_OUTPUT = 0x2405;

    private static final long DISABLED = 1;
    private static final long INHERIT = 1 << 1;
    private static final long EXCLUDE_KERNEL_AND_HYPERVISOR = 1 << 5 | 1 << 6;
    private static final long TASK = 1 << 13;
    private static final long SAMPLE_ID_ALL = 1 << 18;
    private static final long USE_CLOCKID = 1 << 25;
    private static final long CONTEXT_SWITCH = 1 << 26;
    private static final long INHERIT_THREAD = 1L << 35;

    private final long inheritFlags;
    private final long readFormat;

    private PerfEvents(long inheritFlags, long readFormat) {
        this.inheritFlags = inheritFlags;
        this.readFormat = readFormat;
    }

    /** Finds what this kernel supports, and throws if it refuses even this process's own switches. */
    static PerfEvents load() throws IOException {
        if (!Platform.isLinux() || !Platform.is64Bit() || !(Platform.isIntel() || Platform.isARM())) {
            throw new IOException("context switches can be recorded only on Linux, on x86-64 and AArch64");
        }
        Libc.load();
        // For Linux 6.0, 5.13, and older ones.
        PerfEvents[] kinds = {
            new PerfEvents(INHERIT | INHERIT_THREAD, FORMAT_LOST),
            new PerfEvents(INHERIT | INHERIT_THREAD, 0),
            new PerfEvents(INHERIT, 0)
        };
        int error = Libc.EINVAL;
        for (int i = 0; i < kinds.length && error == Libc.EINVAL; i++) {
            int descriptor = kinds[i].open(DISABLED | CONTEXT_SWITCH | kinds[i].inheritFlags, 0, -1);
            if (descriptor >= 0) {
                Libc.close(descriptor);
                return kinds[i];
            }
            error = Native.getLastError();
        }
        throw Refusals.ofOwnProcess(error);
    }

    /** Whether {@link #lostBy} works. */
    boolean countsLosses() {
        return readFormat != 0;
    }

    /** An event that reports nothing, to own a CPU's buffer whichever of the service's threads end. */
    int openBufferOwner(int cpu) throws IOException {
        int descriptor = open(DISABLED, (int) ProcessHandle.current().pid(), cpu);
        if (descriptor < 0) {
            throw Refusals.ofOwnProcess(Native.getLastError());
        }
        return descriptor;
    }

    /** Throws if the kernel refuses to report on that process. */
    void checkAccess(TargetProcess process) throws IOException {
        int descriptor = openOn(process, process.pid(), -1, DISABLED);
        if (descriptor != GONE) {
            Libc.close(descriptor);
        }
    }

    /**
     * Reports a thread's switches on the buffer's CPU. Returns the descriptor, or {@link #GONE}.
     *
     * @param inherits whether to report on the threads that it starts, and so on
     */
    int follow(TargetProcess process, int thread, PerfBuffer buffer, boolean inherits) throws IOException {
        int descriptor = openOn(process, thread, buffer.cpu, CONTEXT_SWITCH | TASK | (inherits ? inheritFlags : 0));
        if (descriptor != GONE && Libc.ioctl(descriptor, IOC_SET_OUTPUT, buffer.descriptor) != 0) {
            String cause = Libc.strerror(Native.getLastError());
            Libc.close(descriptor);
            throw new IOException("cannot direct a perf event to its buffer: " + cause);
        }
        return descriptor;
    }

    /** The records of that event, and of those inherited from it, for which the buffer had no room. */
    long lostBy(int descriptor) {
        long[] countAndLost = new long[2];
        return countsLosses() && Libc.read(descriptor, countAndLost, 2L * Long.BYTES) > 0 ? countAndLost[1] : 0;
    }

    private int openOn(TargetProcess process, int thread, int cpu, long flags) throws IOException {
        int descriptor = open(flags, thread, cpu);
        if (descriptor >= 0) {
            return descriptor;
        }
        int error = Native.getLastError();
        if (error == Libc.ESRCH || !process.hasThread(thread)) {
            return GONE;
        }
        throw Refusals.ofOtherProcess(error, process.pid());
    }

    private int open(long flags, int thread, int cpu) {
        ByteBuffer attributes = ByteBuffer.allocate(ATTRIBUTE_BYTES).order(ByteOrder.nativeOrder());
        attributes.putInt(0, TYPE_SOFTWARE).putInt(4, ATTRIBUTE_BYTES).putLong(8, COUNT_SW_DUMMY);
        attributes.putLong(24, SAMPLE_TID_AND_TIME).putLong(32, readFormat);
        // Excluding the kernel is what perf_event_paranoid 2 asks for, and hides no switch.
        attributes.putLong(40, flags | EXCLUDE_KERNEL_AND_HYPERVISOR | SAMPLE_ID_ALL | USE_CLOCKID);
        attributes.putInt(92, CLOCK_MONOTONIC);
        long perfEventOpen = Platform.isARM() ? 241 : 298;
        return (int) Libc.syscall(perfEventOpen, attributes.array(), thread, cpu, -1, FLAG_FD_CLOEXEC);
    }
}
