package dev.ringmark.rundir;

import java.io.IOException;
import java.util.Locale;

/** Who empties a recording's rings. */
public enum Drainer {
    /** Threads in the recorded service. There is no request. */
    SERVICE,
    /** The command that made the request. The recording ends if that dies. */
    COMMAND,
    /** The daemon. While none is running, events stay in the rings. */
    DAEMON,
    /** Nobody: the request only asks for the list of what is defined. */
    NONE;

    static Drainer parse(String text) throws IOException {
        for (Drainer drainer : values()) {
            if (drainer.label().equals(text)) {
                return drainer;
            }
        }
        throw new IOException("this release does not know the consumer \"" + text + "\"");
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
