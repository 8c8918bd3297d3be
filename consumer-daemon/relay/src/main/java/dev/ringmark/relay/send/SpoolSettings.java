package dev.ringmark.relay.send;

import dev.ringmark.consumer.output.Spool;
import dev.ringmark.options.StorageOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.RemoteNames;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** All that any process needs in order to send a spool's traces. It is kept in the spool. */
record SpoolSettings(LinkSettings link, Hello hello) {
    private static final String VERSION = "1";
    private static final String TOKEN = ".token";

    /** A named recording's traces share their limits across its runs. */
    static SpoolSettings of(LinkSettings link, String id, String recording, boolean named, StorageOptions limits) {
        return new SpoolSettings(
                link,
                new Hello(
                        id,
                        RemoteNames.plain(Platform.hostName()),
                        recording,
                        named ? "named " + recording : "command " + id,
                        limits.maxBytes(),
                        limits.maxAgeNs()));
    }

    static SpoolSettings read(Path spool) throws IOException {
        Properties stored = Spool.settingsOf(spool);
        try {
            if (!VERSION.equals(stored.getProperty("version"))) {
                throw new IllegalArgumentException("it is of version " + stored.getProperty("version")
                        + ", and this is Ringmark " + Platform.release());
            }
            Map<String, String> given = new HashMap<>();
            LinkSettings.KEYS.stream()
                    .filter(stored::containsKey)
                    .forEach(key -> given.put(key, stored.getProperty(key)));
            LinkSettings link = LinkSettings.parse(given, spool);
            if (link == null) {
                throw new IllegalArgumentException("it names no relay");
            }
            return new SpoolSettings(
                    link,
                    new Hello(
                            stored.getProperty("id", ""),
                            stored.getProperty("host", ""),
                            stored.getProperty("recording", ""),
                            stored.getProperty("family", ""),
                            Long.parseLong(stored.getProperty("max-bytes", "")),
                            Long.parseLong(stored.getProperty("max-age-ns", ""))));
        } catch (IllegalArgumentException e) {
            throw new RefusedException("cannot follow " + spool.resolve(Spool.SETTINGS) + ": " + e.getMessage(), e);
        }
    }

    /** A token from the environment goes to a private file, since another process may do the sending. */
    void write(Path spool) throws IOException {
        LinkSettings storable = link;
        List<String> tokens =
                link.credentials().tokenFile() == null ? link.credentials().tokens() : List.of();
        if (tokens.isEmpty()) {
            Files.deleteIfExists(spool.resolve(TOKEN));
        } else {
            PrivateFiles.replace(spool.resolve(TOKEN), tokens.get(0));
            storable = link.with(link.credentials().withTokenFile(spool.resolve(TOKEN)));
        }
        Properties stored = new Properties();
        stored.putAll(storable.toMap());
        stored.putAll(Map.of(
                "version",
                VERSION,
                "id",
                hello.spoolId(),
                "host",
                hello.host(),
                "recording",
                hello.recording(),
                "family",
                hello.family(),
                "max-bytes",
                Long.toString(hello.maxBytes()),
                "max-age-ns",
                Long.toString(hello.maxAgeNs())));
        StringWriter text = new StringWriter();
        stored.store(text, null);
        PrivateFiles.replace(spool.resolve(Spool.SETTINGS), text.toString());
    }
}
