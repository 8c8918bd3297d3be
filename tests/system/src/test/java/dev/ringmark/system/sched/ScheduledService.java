package dev.ringmark.system.sched;

import com.shop.Nap;
import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.system.support.Program;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Pauses before each of the steps that its arguments name, and at the end. The pauses are numbered from 0. */
@SuppressWarnings("try") // A span is held, not used.
final class ScheduledService {
    static final int SHORT_THREADS = 20;
    static final int SPINNERS = 3;
    static final int CROWD = 120;

    private static final int ROUND_TRIPS = 40_000;
    private static final Marker BLOCK = Marker.define("test:block", "");
    private static final Marker SPIN = Marker.define("test:spin", "");
    private static final Marker VIRTUAL = Marker.define("test:virtual", "");

    private static final AtomicInteger SPINNING = new AtomicInteger(SPINNERS);
    private static final Semaphore PING = new Semaphore(0);
    private static final Semaphore PONG = new Semaphore(0);

    private ScheduledService() {}

    public static void main(String[] steps) throws Exception {
        startDaemon("partner", () -> {
            while (true) {
                PING.acquireUninterruptibly();
                PONG.release();
            }
        });
        for (int i = 0; i < steps.length; i++) {
            Program.pause("step-" + i);
            switch (steps[i]) {
                case "block" -> block();
                case "short" -> {
                    for (int thread = 0; thread < SHORT_THREADS; thread++) {
                        Program.join(Program.startWriters(1, number -> block()));
                    }
                }
                case "spin" -> Program.join(Program.startWriters(SPINNERS, number -> spin()));
                case "wait" -> startWaiter();
                case "storm" -> storm();
                case "crowd" -> {
                    for (int thread = 0; thread < CROWD; thread++) {
                        startDaemon("idle", new Semaphore(0)::acquireUninterruptibly);
                    }
                }
                case "virtual" -> onVirtualThread();
                case "probed" -> Program.join(Program.startWriters(1, number -> Nap.take(ScheduledService::parkOnce)));
                default -> throw new IllegalArgumentException(steps[i]);
            }
        }
        Program.pause("step-" + steps.length);
    }

    private static void block() {
        try (Span span = BLOCK.span()) {
            parkOnce();
        }
    }

    /** A short park may end before the thread has left its CPU. */
    private static void parkOnce() {
        for (long before = count("voluntary"); count("voluntary") == before; ) {
            LockSupport.parkNanos(100_000);
        }
    }

    private static void spin() {
        try (Span span = SPIN.span()) {
            awaitPreemptions();
        }
        // Keeps competing, so that the last of them is preempted too.
        for (SPINNING.decrementAndGet(); SPINNING.get() > 0; ) {
            Thread.onSpinWait();
        }
    }

    /** Competes with a thread that then stays parked, and writes that one's kernel id to a file. */
    private static void startWaiter() throws IOException {
        AtomicReference<String> kernelId = new AtomicReference<>();
        startDaemon("waiter", () -> {
            try (Span span = SPIN.span()) {
                Files.copy(Path.of("/proc/thread-self/schedstat"), Path.of("schedstat-at-start"));
                awaitPreemptions();
                kernelId.set(new File("/proc/thread-self").getCanonicalFile().getName());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            new Semaphore(0).acquireUninterruptibly();
        });
        while (kernelId.get() == null) {
            Thread.onSpinWait();
        }
        Files.writeString(Path.of("waiter"), kernelId.get());
    }

    private static void awaitPreemptions() {
        for (long before = count("nonvoluntary"); count("nonvoluntary") < before + 3; ) {
            Thread.onSpinWait();
        }
    }

    private static void storm() {
        for (int i = 0; i < ROUND_TRIPS; i++) {
            PING.release();
            PONG.acquireUninterruptibly();
        }
    }

    private static void onVirtualThread() throws Exception {
        ExecutorService threads = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        threads.submit(() -> {
                    try (Span span = VIRTUAL.span()) {
                        LockSupport.parkNanos(1_000_000);
                    }
                })
                .get();
    }

    private static long count(String kind) {
        try {
            return switchesIn(Files.readAllLines(Path.of("/proc/thread-self/status")), kind);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static long switchesIn(List<String> status, String kind) {
        return status.stream()
                .filter(line -> line.startsWith(kind + "_ctxt_switches:"))
                .mapToLong(line ->
                        Long.parseLong(line.substring(line.indexOf(':') + 1).strip()))
                .sum();
    }

    private static void startDaemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
