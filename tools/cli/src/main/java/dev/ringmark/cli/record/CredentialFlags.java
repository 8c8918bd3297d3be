package dev.ringmark.cli.record;

import dev.ringmark.relay.protocol.Credentials;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a sender and a relay authenticate each other. */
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
            description = "The CA certificates, in PEM, that the other end's certificate must chain to. Default: a"
                    + " sender uses the JDK's trust store, and a relay requires no client certificate.")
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
            description = "Beyond loopback, allow connections without TLS or authentication, unless set above.")
    boolean insecure;

    Credentials toCredentials() {
        return new Credentials(authorities, certificate, key, tokenFile, insecure);
    }
}
