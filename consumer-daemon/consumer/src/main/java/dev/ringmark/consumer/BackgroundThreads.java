package dev.ringmark.consumer;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Creates daemon threads that inherit nothing from their creator, so they keep no JVM or class loader alive. */
public final class BackgroundThreads {
    private static final long RESTART_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** No lambdas in this class: bootstrapping the first one would slow a service's startup. */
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

    /** Uncaught exceptions go to standard error, since the service's default handler might exit the process. */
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

    /** Restarts the loop after any {@code Error}, since the heap may run out even in the loop's own handler. */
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
    @SuppressWarnings({"removal", "ThreadPriorityCheck"}) // AccessController only before 24; resets priority.
    public static Thread detached(PrivilegedAction<Thread> creation) {
        Thread thread = Runtime.version().feature() < 24 ? AccessController.doPrivileged(creation) : creation.run();
        thread.setContextClassLoader(null);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setUncaughtExceptionHandler(REPORT_FAILURE);
        return thread;
    }

    /** Application servers and build tools interrupt, join or destroy the thread groups that they run code in. */
    public static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    /** Clears any interrupt, which would cut every later pause short and close the next file channel used. */
    public static void pause(long nanos) {
        LockSupport.parkNanos(nanos);
        Thread.interrupted();
    }
}
