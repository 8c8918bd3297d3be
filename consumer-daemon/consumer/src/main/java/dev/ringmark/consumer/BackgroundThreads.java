package dev.ringmark.consumer;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes threads that never keep a service running, and hold on to nothing of the thread that started them. */
public final class BackgroundThreads {
    private static final long RESTART_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** No lambdas in this class: their first use would add to a service's start. */
    private static final Thread.UncaughtExceptionHandler REPORT_FAILURE = new Thread.UncaughtExceptionHandler() {
        @Override
        public void uncaughtException(Thread thread, Throwable failure) {
            try {
                System.err.println("ringmark: the thread " + thread.getName() + " failed: " + failure);
            } catch (Throwable stillNoHeap) {
                // There is nowhere else to say it.
            }
        }
    };

    private BackgroundThreads() {}

    /** What escapes the work is told on standard error. The service's own handler might end the process for it. */
    public static Thread create(String name, Runnable work) {
        return detached(new PrivilegedAction<Thread>() {
            @Override
            public Thread run() {
                Thread thread = new Thread(rootGroup(), work, name, 0, false);
                thread.setDaemon(true);
                return thread;
            }
        });
    }

    /** For a loop that must outlast a lack of heap, which may strike even where it reports one. It is then run again. */
    public static Thread createRestarting(String name, Runnable loop) {
        return create(name, new Runnable() {
            @Override
            public void run() {
                while (true) {
                    try {
                        loop.run();
                        return;
                    } catch (Error mayPass) {
                        pause(RESTART_PAUSE_NS);
                    }
                }
            }
        });
    }

    /** Before JDK 24 a new thread keeps the protection domains on its creator's stack, and so their class loaders. */
    @SuppressWarnings({"removal", "ThreadPriorityCheck"}) // Only used where it exists; it undoes an inherited priority.
    public static Thread detached(PrivilegedAction<Thread> creation) {
        Thread thread = Runtime.version().feature() < 24 ? AccessController.doPrivileged(creation) : creation.run();
        thread.setContextClassLoader(null);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setUncaughtExceptionHandler(REPORT_FAILURE);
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
