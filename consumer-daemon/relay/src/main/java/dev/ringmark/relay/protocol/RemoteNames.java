package dev.ringmark.relay.protocol;

import dev.ringmark.format.TraceMetadata;
import java.util.regex.Pattern;

/** The names of hosts, recordings and traces, which become directories at a relay. */
public final class RemoteNames {
    private static final int MAX_CHARS = 128;
    private static final Pattern PLAIN = Pattern.compile("\\w[\\w.-]{0," + (MAX_CHARS - 1) + "}");

    private RemoteNames() {}

    /** Readers would take a directory that holds something called metadata for a trace. */
    public static String check(String kind, String name) throws RefusedException {
        if (!PLAIN.matcher(name).matches() || name.equalsIgnoreCase(TraceMetadata.FILE_NAME)) {
            throw new RefusedException("\"" + name.substring(0, Math.min(name.length(), MAX_CHARS))
                    + "\" cannot be the name of a " + kind + " at a relay");
        }
        return name;
    }

    /** With an underscore for each character that {@link #check} would refuse. */
    public static String plain(String name) {
        String plain = name.replaceAll("^[.-]|[^\\w.-]", "_");
        return plain.isEmpty() ? "_" : plain.substring(0, Math.min(plain.length(), MAX_CHARS));
    }
}
