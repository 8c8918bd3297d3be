package dev.ringmark.daemon.kernel;

import org.jspecify.annotations.Nullable;

/** What is known of one of the service's threads. Times are on the kernel's clock. */
final class KernelThread {
    static final long NEVER = Long.MAX_VALUE;

    final int id;

    /** As the service knows it; 0 if the thread ended before that could be read. */
    final int innerId;

    /** 0 while it is unknown. */
    long javaId;

    /** Null until it is needed. */
    @Nullable
    String name;

    /** False while the name is the kernel's and may still be that of the thread that started this one. */
    boolean isNameSettled;

    /** The packet that has its name. */
    long namedInPacket = -1;

    /** From this time on the kernel reports all of its switches. */
    long followedFromNs = NEVER;

    /** From this time on its switches are written with its Java id, as far as they follow its first event. */
    long identifiedFromNs = Long.MIN_VALUE;

    long lastSwitchNs = Long.MIN_VALUE;

    /** The CPU that it runs on since its last switch, or -1. */
    int cpu = -1;

    /** When it ended, or was found to have. */
    long endedNs = NEVER;

    /** Its total wait for a CPU, and when that was read; 0 if it never was. */
    long runQueueNs;

    long runQueueReadNs;

    KernelThread(int id, int innerId) {
        this.id = id;
        this.innerId = innerId;
    }

    void rename(@Nullable String newName) {
        name = newName;
        namedInPacket = -1;
    }
}
