package dev.ringmark.consumer;

import java.util.concurrent.locks.LockSupport;

/** Makes threads that never keep a service running, and hold on to nothing of the thread that started them. */
public final class BackgroundThreads {
    private BackgroundThreads() {}

    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(rootGroup(), work, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    /** Containers and build tools interrupt, await or destroy the groups that they run code in. */
    public static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    /** Ignores interrupts, which would end every later pause at once and close the next file that is written. */
    public static void pause(long nanos) {
        LockSupport.parkNanos(nanos);
        Thread.interrupted();
    }
}
