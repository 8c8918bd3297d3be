package dev.ringmark.relay.send;

import dev.ringmark.consumer.output.Spool;
import dev.ringmark.options.Booleans;
import dev.ringmark.os.Platform;
import dev.ringmark.relay.protocol.Address;
import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.ring.ByteSizes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a recording reaches a relay.
 *
 * @param spoolParent null for the run directory
 */
public record LinkSettings(
        Address relay, boolean compress, @Nullable Path spoolParent, long spoolBytes, Credentials credentials) {
    public static final String TO = Spool.RELAY_KEY;
    public static final String COMPRESS = "compress";
    public static final String SPOOL = "spool";
    public static final String SPOOL_SIZE = Spool.LIMIT_KEY;
    public static final String TLS_CA = "tls-ca";
    public static final String TLS_CERT = "tls-cert";
    public static final String TLS_KEY = "tls-key";
    public static final String TOKEN_FILE = "token-file";
    public static final String INSECURE = "insecure";

    /** The names of the settings, as flags and in a config file. */
    public static final List<String> KEYS =
            List.of(TO, COMPRESS, SPOOL, SPOOL_SIZE, TLS_CA, TLS_CERT, TLS_KEY, TOKEN_FILE, INSECURE);

    public static final List<String> PATH_KEYS = List.of(SPOOL, TLS_CA, TLS_CERT, TLS_KEY, TOKEN_FILE);

    /** With the default rings it fits Docker's default shared memory. */
    public static final long DEFAULT_SPOOL_BYTES = 16 << 20;

    private static final long MIN_SPOOL_BYTES = 1 << 20;

    /**
     * Null if nothing is given. Relative paths are resolved against {@code base}. Throws
     * {@link IllegalArgumentException}.
     */
    public static @Nullable LinkSettings parse(Map<String, String> given, Path base) {
        String to = given.get(TO);
        if (to == null) {
            if (!given.isEmpty()) {
                throw new IllegalArgumentException(
                        given.keySet().iterator().next() + " is for sending to a relay, so it needs 'to'");
            }
            return null;
        }
        String size = given.get(SPOOL_SIZE);
        return new LinkSettings(
                relayOf(to),
                Booleans.parse(given.get(COMPRESS)),
                path(given.get(SPOOL), base),
                size == null ? DEFAULT_SPOOL_BYTES : sizeOf(size),
                new Credentials(
                        path(given.get(TLS_CA), base),
                        path(given.get(TLS_CERT), base),
                        path(given.get(TLS_KEY), base),
                        path(given.get(TOKEN_FILE), base),
                        Booleans.parse(given.get(INSECURE))));
    }

    /** Throws {@link IllegalArgumentException} for a value that is wrong by itself. */
    public static void check(String key, String value) {
        Object unused = switch (key) {
            case TO -> relayOf(value);
            case SPOOL_SIZE -> sizeOf(value);
            case COMPRESS, INSECURE -> Booleans.parse(value);
            default -> Platform.path(value);
        };
    }

    /** What {@link #parse} takes. */
    Map<String, String> toMap() {
        Map<String, String> values = new TreeMap<>(Map.of(
                TO,
                relay.toString(),
                COMPRESS,
                Boolean.toString(compress),
                SPOOL_SIZE,
                Long.toString(spoolBytes),
                INSECURE,
                Boolean.toString(credentials.insecure())));
        put(values, SPOOL, spoolParent);
        put(values, TLS_CA, credentials.authorities());
        put(values, TLS_CERT, credentials.certificate());
        put(values, TLS_KEY, credentials.key());
        put(values, TOKEN_FILE, credentials.tokenFile());
        return values;
    }

    LinkSettings with(Credentials other) {
        return new LinkSettings(relay, compress, spoolParent, spoolBytes, other);
    }

    private static void put(Map<String, String> values, String key, @Nullable Path path) {
        if (path != null) {
            values.put(key, path.toString());
        }
    }

    private static Address relayOf(String text) {
        Address relay = Address.parse(text, FrameChannel.EXAMPLE_PORT);
        if (relay.port() == 0) {
            throw new IllegalArgumentException("no relay listens on port 0");
        }
        return relay;
    }

    private static long sizeOf(String text) {
        long bytes = ByteSizes.parse(text);
        if (bytes < MIN_SPOOL_BYTES) {
            throw new IllegalArgumentException("\"" + text + "\" is less than " + ByteSizes.format(MIN_SPOOL_BYTES)
                    + "; a size without a unit is in bytes");
        }
        return bytes;
    }

    private static @Nullable Path path(@Nullable String text, Path base) {
        return text == null
                ? null
                : base.resolve(Platform.path(text)).toAbsolutePath().normalize();
    }
}
