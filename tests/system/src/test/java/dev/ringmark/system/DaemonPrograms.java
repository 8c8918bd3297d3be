package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Program;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The services that the tests of the daemon and of recovery run. Their events count up from 0. */
final class DaemonPrograms {
    private DaemonPrograms() {}

    /** Its arguments are a name and totals. It pauses as {@code NAME-TOTAL} on reaching each. */
    static final class Stepping {
        public static void main(String[] args) throws IOException {
            Program.report("enabled", Counting.COUNT.enabled());
            long n = 0;
            for (String total : List.of(args).subList(1, args.length)) {
                while (n < Long.parseLong(total)) {
                    Counting.COUNT.mark(n++);
                }
                Program.pause(args[0] + "-" + total);
            }
        }
    }

    /** Writes 2,000 events, with 500 of another name after each. */
    static final class Flooding {
        static final Marker FLOOD = Marker.define("test:flood", "n %d");

        public static void main(String[] args) {
            for (long n = 0; n < 1_000_000; n++) {
                if (n % 500 == 0) {
                    Counting.COUNT.mark(n / 500);
                }
                FLOOD.mark(n);
            }
        }
    }

    /** Writes until it is ended, and keeps the number of calls that have returned in the file that its argument names. */
    static final class Steady {
        private static final int BURST = 25;

        /** Ends it if its test has died, long before the default rings would be full. */
        private static final long MAX_EVENTS = 1_500_000;

        public static void main(String[] args) throws IOException {
            try (FileChannel file = FileChannel.open(
                    Path.of(args[0]), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                ByteBuffer returned = file.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
                for (long n = 0; n < MAX_EVENTS; n++) {
                    Counting.COUNT.mark(n);
                    VarHandle.releaseFence();
                    returned.putLong(0, n + 1);
                    if (n % BURST == 0) {
                        LockSupport.parkNanos(1_000_000);
                    }
                }
            }
        }

        static long returned(Path file) throws IOException {
            return file.toFile().length() < Long.BYTES
                    ? 0
                    : ByteBuffer.wrap(Files.readAllBytes(file)).getLong();
        }
    }
}
