package dev.ringmark.cli.record;

import dev.ringmark.relay.send.LinkSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that send a recording to a relay. */
final class LinkFlags {
    @Option(
            names = "--to",
            paramLabel = "HOST:PORT",
            description = "Send the traces to 'ringmark relay' there, in place of a directory.")
    @Nullable
    String to;

    @Mixin
    CredentialFlags credentials = new CredentialFlags();

    /** Null without {@code --to}. Throws {@link IllegalArgumentException} for what is wrong, and names its flag. */
    @Nullable
    LinkSettings toLink(boolean compress, @Nullable Path spool, @Nullable String spoolSize) {
        Map<String, String> given = new LinkedHashMap<>();
        put(given, LinkSettings.TO, to);
        put(given, LinkSettings.COMPRESS, compress ? "true" : null);
        put(given, LinkSettings.SPOOL, spool);
        put(given, LinkSettings.SPOOL_SIZE, spoolSize);
        put(given, LinkSettings.TOKEN_FILE, credentials.tokenFile);
        put(given, LinkSettings.TLS_CA, credentials.authorities);
        put(given, LinkSettings.TLS_CERT, credentials.certificate);
        put(given, LinkSettings.TLS_KEY, credentials.key);
        put(given, LinkSettings.INSECURE, credentials.insecure ? "true" : null);
        return LinkSettings.parse(given, Path.of(""));
    }

    private void put(Map<String, String> given, String key, @Nullable Object value) {
        if (value == null) {
            return;
        }
        if (to == null) {
            throw new IllegalArgumentException("--" + key + " is for sending to a relay, so it needs --to");
        }
        try {
            LinkSettings.check(key, value.toString());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--" + key + ": " + e.getMessage(), e);
        }
        given.put(key, value.toString());
    }
}
