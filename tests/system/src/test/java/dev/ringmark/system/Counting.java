package dev.ringmark.system;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Program;
import java.io.IOException;

/** The plainest program: as many events as its argument says, numbered from 0. Further arguments name a pause. */
final class Counting {
    static final Marker COUNT = Marker.define("test:count", "n %d");

    private Counting() {}

    public static void main(String[] args) throws IOException {
        long events = Long.parseLong(args[0]);
        for (long n = 0; n < events; n++) {
            COUNT.mark(n);
        }
        Program.report("enabled", COUNT.enabled());
        if (args.length > 1) {
            Program.pause(args[1]);
        }
    }
}
