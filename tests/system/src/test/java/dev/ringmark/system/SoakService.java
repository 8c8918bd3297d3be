package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Program;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Writes numbered events from each thread until it is ended, and keeps the number of calls that have returned in the
 * file that its argument names.
 */
final class SoakService {
    static final int THREADS = 3;
    static final String EXHAUST_SUFFIX = ".exhaust";

    private static final Marker STEADY = Marker.define("soak:steady", "thread #1u%u n %d");
    private static final Marker SWITCHED = Marker.define("soak:switched", "thread #1u%u n %d");
    private static final int BURST = 20;
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private static volatile boolean ending;

    private SoakService() {}

    /** Ends with its input, so also when the test dies. */
    public static void main(String[] args) throws IOException, InterruptedException {
        if (!STEADY.enabled()) {
            throw new IllegalStateException("nothing records this service");
        }
        try (FileChannel file = FileChannel.open(
                Path.of(args[0]), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer returned = file.map(FileChannel.MapMode.READ_WRITE, 0, THREADS * Long.BYTES);
            List<Thread> writers = Program.startWriters(THREADS, thread -> {
                for (long n = 0; !ending; n++) {
                    STEADY.mark(thread, n);
                    VarHandle.releaseFence();
                    returned.putLong(thread * Long.BYTES, n + 1);
                    SWITCHED.mark(thread, n);
                    if (n % BURST == 0) {
                        LockSupport.parkNanos(PAUSE_NS);
                    }
                }
            });
            Thread glutton = new Thread(() -> exhaustHeapOnOrder(new File(args[0] + EXHAUST_SUFFIX)));
            glutton.setDaemon(true);
            glutton.start();
            System.in.transferTo(OutputStream.nullOutputStream());
            ending = true;
            Program.join(writers);
        }
    }

    private static void exhaustHeapOnOrder(File order) {
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> Runtime.getRuntime().halt(3));
        while (!ending) {
            if (order.exists()) {
                HarmlessIT.Glutton.exhaustHeap(TimeUnit.SECONDS.toNanos(1));
                var unused = order.delete();
            }
            LockSupport.parkNanos(PAUSE_NS);
        }
    }

    /** For each thread. */
    static long[] returned(Path file) throws IOException {
        long[] counts = new long[THREADS];
        if (file.toFile().length() > 0) {
            ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer().get(counts);
        }
        return counts;
    }
}
