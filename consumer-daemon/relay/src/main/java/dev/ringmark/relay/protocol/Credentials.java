package dev.ringmark.relay.protocol;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one end authenticates itself and verifies the other. The files are read when they are needed, so they can be
 * renewed in place.
 *
 * @param authorities the CA certificates that the peer's certificate must chain to
 * @param key null if it is in the certificate's file
 * @param insecure whether TLS and authentication may be missing beyond loopback
 */
public record Credentials(
        @Nullable Path authorities,
        @Nullable Path certificate,
        @Nullable Path key,
        @Nullable Path tokenFile,
        boolean insecure) {
    /** Holds the token if no file is named. */
    public static final String TOKEN_VARIABLE = "RINGMARK_RELAY_TOKEN";

    public static final Credentials NONE = new Credentials(null, null, null, null, false);

    private static final int MIN_TOKEN_CHARS = 16;
    private static final int MAX_TOKEN_CHARS = 1024;
    private static final int MAX_FILE_BYTES = 1 << 20;

    public Credentials {
        if (key != null && certificate == null) {
            throw new IllegalArgumentException("tls-key needs tls-cert");
        }
    }

    /**
     * The tokens in the file, one a line, or else in the variable. A sender uses the first, and a relay accepts any.
     */
    public List<String> tokens() throws RefusedException {
        String source = tokenFile == null ? TOKEN_VARIABLE : tokenFile.toString();
        String text = tokenFile == null ? System.getenv().getOrDefault(TOKEN_VARIABLE, "") : read(tokenFile);
        List<String> tokens =
                text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
        if (tokens.isEmpty() && tokenFile != null) {
            throw new RefusedException(source + " holds no token");
        } else if (tokens.stream()
                .anyMatch(token -> token.length() < MIN_TOKEN_CHARS || token.length() > MAX_TOKEN_CHARS)) {
            throw new RefusedException("a token in " + source + " is not " + MIN_TOKEN_CHARS + " to " + MAX_TOKEN_CHARS
                    + " characters long; make one with 'openssl rand -hex 32'");
        }
        return tokens;
    }

    /** Throws unless the files that it names can be used. */
    public void checkFiles() throws RefusedException {
        List<String> unusedTokens = tokens();
        if (hasTlsFiles()) {
            Tls unused = new Tls(this);
        }
    }

    public boolean hasTlsFiles() {
        return authorities != null || certificate != null;
    }

    public Credentials withTokenFile(Path file) {
        return new Credentials(authorities, certificate, key, file, insecure);
    }

    /** Follows symbolic links, which mounted secrets use. Editors may have put a byte order mark first. */
    static String read(Path file) throws RefusedException {
        try {
            return PrivateFiles.readText(file.toRealPath(), MAX_FILE_BYTES).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new RefusedException("cannot read " + PrivateFiles.describe(e), e);
        }
    }
}
