package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Program;
import java.util.concurrent.locks.LockSupport;

/** A program of as many threads as its first argument says, each counting as far as its second. */
final class Writers {
    static final Marker STEP = Marker.define("test:step", "writer %d n %d");

    private Writers() {}

    public static void main(String[] args) throws InterruptedException {
        int events = Integer.parseInt(args[1]);
        Program.join(Program.startWriters(Integer.parseInt(args[0]), writer -> {
            for (int n = 0; n < events; n++) {
                STEP.mark(writer, n);
                if (n % 100 == 0) {
                    // Makes the threads interleave even on one core.
                    LockSupport.parkNanos(1000);
                }
            }
        }));
    }
}
