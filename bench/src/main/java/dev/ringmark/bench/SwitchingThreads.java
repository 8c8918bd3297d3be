package dev.ringmark.bench;

import dev.ringmark.Marker;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads that each write one event, and then sleep and wake at a fixed rate. The arguments are the threads, the
 * switches a second in all, and the seconds. It starts at a line of input, and ends with its input.
 */
final class SwitchingThreads {
    private static final Marker STARTED = Marker.define("bench:started", "");

    private SwitchingThreads() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int threads = Integer.parseInt(args[0]);
        long periodNs = TimeUnit.SECONDS.toNanos(threads) / Long.parseLong(args[1]);
        long durationNs = TimeUnit.SECONDS.toNanos(Long.parseLong(args[2]));
        CountDownLatch start = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            long phaseNs = periodNs * i / threads;
            Thread thread = new Thread(
                    () -> {
                        try {
                            start.await();
                        } catch (InterruptedException e) {
                            return;
                        }
                        STARTED.mark();
                        switchFor(durationNs, periodNs, phaseNs);
                        done.countDown();
                        // The kernel's counts of a thread end with it.
                        new Semaphore(0).acquireUninterruptibly();
                    },
                    "worker-" + i);
            thread.setDaemon(true);
            thread.start();
        }
        System.out.println("ready");
        if (System.in.read() >= 0) {
            start.countDown();
            done.await();
            System.out.println("done");
            var unused = System.in.readAllBytes();
        }
    }

    private static void switchFor(long durationNs, long periodNs, long phaseNs) {
        long startNs = System.nanoTime();
        for (long nowNs = startNs; nowNs - startNs < durationNs; nowNs = System.nanoTime()) {
            LockSupport.parkNanos(periodNs - Math.floorMod(nowNs - phaseNs, periodNs));
        }
    }
}
