package com.shop;

import dev.ringmark.system.support.Program;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits in each way on a virtual thread of its own, and reports that thread's id under the way's name. */
public final class VirtualWaits {
    private static final long WAIT_MS = 30;
    private static final Object LOCK = new Object();

    private interface Wait {
        void run() throws Exception;
    }

    /** A virtual thread cannot leave its carrier while it initializes a class. */
    private static final class Pinning {
        static {
            park();
        }

        static void initialize() {}
    }

    private VirtualWaits() {}

    public static void main(String[] args) throws Exception {
        start("sleep", () -> Thread.sleep(WAIT_MS)).join();
        start("park", VirtualWaits::park).join();
        start("pinned", () -> Pinning.initialize()).join();
        start("monitor_wait", VirtualWaits::await).join();
        Thread waiter;
        synchronized (LOCK) {
            waiter = start("monitor_enter", VirtualWaits::lock);
            holdUp(waiter, Thread.State.BLOCKED);
        }
        waiter.join();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket served = server.accept()) {
            waiter = start(
                    "socket_read",
                    () -> Program.report("read", client.getInputStream().read()));
            holdUp(waiter, Thread.State.WAITING);
            served.getOutputStream().write(1);
            waiter.join();
        }
        try (FileChannel file =
                FileChannel.open(Path.of("ledger"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            start("file_force", () -> file.force(true)).join();
        }
        Thread nameless = new Thread(() -> {}, "");
        nameless.start();
        nameless.join();
        Program.report("nameless", nameless.getId());
        Program.report("main", Thread.currentThread().getId());
    }

    private static Thread start(String name, Wait wait) throws ReflectiveOperationException {
        Callable<Object> work = () -> {
            wait.run();
            return name;
        };
        Thread thread = (Thread)
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, new FutureTask<>(work));
        Program.report(name, thread.getId());
        return thread;
    }

    private static void holdUp(Thread waiter, Thread.State state) throws InterruptedException {
        while (waiter.getState() != state) {
            Thread.sleep(1);
        }
        Thread.sleep(WAIT_MS);
    }

    private static void park() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WAIT_MS));
    }

    @SuppressWarnings("WaitNotInLoop") // It waits for the time to pass.
    private static void await() throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait(WAIT_MS);
        }
    }

    private static void lock() {
        synchronized (LOCK) {
            LOCK.notifyAll();
        }
    }
}
