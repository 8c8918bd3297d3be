package dev.ringmark.cli.record;

import dev.ringmark.relay.protocol.Credentials;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a sender and a relay prove themselves to each other. */
final class CredentialFlags {
    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "The secret that senders and their relay share. Default: the variable "
                    + Credentials.TOKEN_VARIABLE + ".")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description =
                    "The authorities, in PEM, that the other end's certificate must go back to. Default: the JDK's for a relay's, and senders need none.")
    @Nullable
    Path authorities;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "This end's certificate and its chain, in PEM.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, if that is in another file.")
    @Nullable
    Path key;

    @Option(
            names = "--insecure",
            description = "Off loopback, do without TLS and authentication where no option above asks for them.")
    boolean insecure;

    Credentials toCredentials() {
        return new Credentials(authorities, certificate, key, tokenFile, insecure);
    }
}
