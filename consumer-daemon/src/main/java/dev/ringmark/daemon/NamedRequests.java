package dev.ringmark.daemon;

import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The requests that are the daemon's to serve. */
final class NamedRequests {
    private NamedRequests() {}

    /** Leaves out those of another release. The services that cannot follow one say so, and so does {@code status}. */
    static List<Request> readable(RunDirectory run) throws IOException {
        List<Request> named = new ArrayList<>();
        for (String id : run.requests().ids()) {
            try {
                Request request = run.requests().read(id);
                if (request.drainer() == Drainer.DAEMON) {
                    named.add(request);
                }
            } catch (IOException withdrawnOrUnreadable) {
                // See above.
            }
        }
        return named;
    }
}
