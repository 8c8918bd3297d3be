package dev.ringmark.system.support;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** For the programs under test, which have only the JDK and the service jars on their class path. */
public final class Program {
    static final String PAUSE_SUFFIX = ".paused";

    /** Ends a program whose test has died. */
    private static final long MAX_PAUSE_NS = TimeUnit.MINUTES.toNanos(10);

    private Program() {}

    /** Tells the test a value; see {@link Exit#reported}. */
    public static void report(String key, Object value) {
        System.out.println(key + "=" + value);
    }

    /** Waits until the test resumes it; see {@link Child#awaitPause}. Files work even if the parent is killed. */
    public static void pause(String name) throws IOException {
        Path draft = Files.writeString(
                Path.of(name + ".draft"), Long.toString(ProcessHandle.current().pid()));
        Path file = Files.move(draft, Path.of(name + PAUSE_SUFFIX), StandardCopyOption.ATOMIC_MOVE);
        long startNs = System.nanoTime();
        while (Files.exists(file)) {
            if (System.nanoTime() - startNs > MAX_PAUSE_NS) {
                Runtime.getRuntime().halt(1);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }

    /** Waits for up to 30 s, since a thread that has ended may hold references for a while. */
    public static boolean isCollected(Reference<?> reference) {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (reference.get() != null && System.nanoTime() - deadlineNs < 0) {
            System.gc();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return reference.get() == null;
    }

    /** Starts threads named {@code writer-0} and so on, and gives each its number. */
    public static List<Thread> startWriters(int count, IntConsumer work) {
        List<Thread> threads = IntStream.range(0, count)
                .mapToObj(number -> new Thread(() -> work.accept(number), "writer-" + number))
                .toList();
        threads.forEach(Thread::start);
        return threads;
    }

    public static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
