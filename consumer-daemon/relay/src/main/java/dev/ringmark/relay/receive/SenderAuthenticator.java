package dev.ringmark.relay.receive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.relay.protocol.Credentials;
import dev.ringmark.relay.protocol.Digests;
import dev.ringmark.relay.protocol.FrameChannel;
import dev.ringmark.relay.protocol.FramePayload;
import dev.ringmark.relay.protocol.FrameType;
import dev.ringmark.relay.protocol.Hello;
import dev.ringmark.relay.protocol.RefusedException;
import dev.ringmark.relay.protocol.RemoteNames;
import dev.ringmark.relay.protocol.Tls;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Decides who may send. It reloads its certificates and tokens when their files change. */
final class SenderAuthenticator {
    private static final int DNS_NAME = 2;
    private static final int OWNER_BYTES = 16;

    /** A new connection, wrapped in TLS if the peer started a handshake. */
    record Entrance(Socket socket, FrameChannel wire, boolean wantedTls) {}

    /** @param owner identifies its token, and is empty if it needed none */
    record Admission(Hello hello, String owner) {}

    private final Credentials credentials;
    private final Consumer<String> problems;
    private List<Long> stamps;
    private @Nullable Tls tls;
    private List<byte[]> tokenDigests = List.of();

    /** Throws {@link IllegalArgumentException} if the credentials do not suffice for that address. */
    SenderAuthenticator(Credentials credentials, InetSocketAddress address, Consumer<String> problems)
            throws RefusedException {
        this.credentials = credentials;
        this.problems = problems;
        if (credentials.authorities() != null && credentials.certificate() == null) {
            throw new IllegalArgumentException("--tls-ca checks senders' certificates, so it needs --tls-cert");
        }
        stamps = stamps();
        load();
        if (!address.getAddress().isLoopbackAddress()
                && !credentials.insecure()
                && (tls == null || (tokenDigests.isEmpty() && credentials.authorities() == null))) {
            throw new IllegalArgumentException(
                    "off loopback a relay needs TLS (--tls-cert), and a token (--token-file, or "
                            + Credentials.TOKEN_VARIABLE
                            + ") or senders' certificates (--tls-ca); --insecure waives that");
        }
    }

    synchronized String describe() {
        List<String> needs = new ArrayList<>();
        if (tls != null) {
            needs.add("TLS");
        }
        if (credentials.authorities() != null) {
            needs.add("a certificate");
        }
        if (!tokenDigests.isEmpty()) {
            needs.add("a token");
        }
        if (isForThisUserOnly()) {
            return "open to the senders of this user";
        }
        return needs.isEmpty() ? "open to any sender that reaches it" : "senders need " + String.join(" and ", needs);
    }

    /** Whether the owner identifies a token that is still valid. */
    synchronized boolean knows(String owner) {
        return tokenDigests.stream().map(SenderAuthenticator::ownerOf).anyMatch(owner::equals);
    }

    /** Null if the peer disconnected without sending anything, as a health check does. */
    @Nullable
    Entrance enter(Socket socket) throws IOException {
        int first = socket.getInputStream().read();
        if (first < 0) {
            return null;
        }
        Tls current = renewed();
        if (first == Tls.HANDSHAKE && current != null) {
            SSLSocket secure = current.accept(socket);
            return new Entrance(secure, new FrameChannel(secure.getInputStream(), secure.getOutputStream()), true);
        }
        InputStream in = new SequenceInputStream(
                new ByteArrayInputStream(new byte[] {(byte) first}), new BufferedInputStream(socket.getInputStream()));
        return new Entrance(socket, new FrameChannel(in, socket.getOutputStream()), first == Tls.HANDSHAKE);
    }

    /** Reads the greeting and checks it. A certificate's name takes the place of the host that the sender claims. */
    Admission identify(Entrance entrance) throws IOException {
        boolean secure = entrance.socket() instanceof SSLSocket;
        if (entrance.wantedTls() && !secure) {
            throw new RefusedException("the sender speaks TLS, and the relay has no --tls-cert");
        } else if (entrance.wire().awaitFrame() != FrameType.HELLO) {
            throw new ProtocolException("the peer did not begin with HELLO");
        }
        FramePayload payload = entrance.wire().receive();
        String token = Hello.readToken(payload);
        if (credentials.certificate() != null && !secure) {
            throw new RefusedException("TLS is required; give the sender --tls-ca");
        }
        String owner = checkToken(token);
        if (isForThisUserOnly() && !LocalPeers.isThisUser(entrance.socket())) {
            throw new RefusedException(
                    "without a token it takes only senders of its own user; give both ends --token-file");
        }
        Hello hello = Hello.read(payload);
        String host = credentials.authorities() != null && entrance.socket() instanceof SSLSocket socket
                ? RemoteNames.plain(nameIn(socket))
                : hello.host();
        if (hello.maxBytes() <= 0 || hello.maxAgeNs() <= 0) {
            throw new ProtocolException("the limits in HELLO are not positive");
        }
        Hello checked = new Hello(
                RemoteNames.check("spool", hello.spoolId()),
                RemoteNames.check("host", host),
                RemoteNames.check("recording", hello.recording()),
                hello.family(),
                hello.maxBytes(),
                hello.maxAgeNs());
        return new Admission(checked, owner);
    }

    /** Whether it has no means of authentication, which only a relay on loopback may start with. */
    private synchronized boolean isForThisUserOnly() {
        return tokenDigests.isEmpty() && credentials.authorities() == null && !credentials.insecure();
    }

    private static String ownerOf(byte[] tokenDigest) {
        return HexFormat.of().formatHex(Digests.sha256(tokenDigest), 0, OWNER_BYTES);
    }

    /** Compares digests, which have a fixed length, so that timing reveals nothing about the token. */
    private synchronized String checkToken(String token) throws RefusedException {
        byte[] digest = Digests.sha256(token.getBytes(UTF_8));
        if (!tokenDigests.isEmpty() && tokenDigests.stream().noneMatch(known -> MessageDigest.isEqual(known, digest))) {
            throw new RefusedException(
                    token.isEmpty()
                            ? "a token is required; give the sender --token-file or " + Credentials.TOKEN_VARIABLE
                            : "the token is wrong");
        }
        return tokenDigests.isEmpty() ? "" : ownerOf(digest);
    }

    private static String nameIn(SSLSocket socket) throws RefusedException {
        try {
            X509Certificate certificate = (X509Certificate) socket.getSession().getPeerCertificates()[0];
            for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
                if (part.getType().equalsIgnoreCase("CN")) {
                    return part.getValue().toString();
                }
            }
            for (List<?> other :
                    Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.<List<?>>of())) {
                if (Objects.equals(other.get(0), DNS_NAME)) {
                    return String.valueOf(other.get(1));
                }
            }
            throw new RefusedException("the sender's certificate has neither a common name nor a DNS name");
        } catch (SSLPeerUnverifiedException e) {
            throw new RefusedException(
                    "a certificate from the relay's authority is required; give the sender --tls-cert", e);
        } catch (InvalidNameException | CertificateParsingException e) {
            throw new RefusedException("the name in the sender's certificate cannot be read: " + e.getMessage(), e);
        }
    }

    private synchronized @Nullable Tls renewed() {
        List<Long> now = stamps();
        if (!now.equals(stamps)) {
            stamps = now;
            try {
                load();
            } catch (RefusedException e) {
                problems.accept(e.getMessage() + "; the earlier credentials stay in use");
            }
        }
        return tls;
    }

    private void load() throws RefusedException {
        List<String> tokens = credentials.tokens();
        tls = credentials.certificate() == null ? null : new Tls(credentials);
        tokenDigests = tokens.stream()
                .map(token -> Digests.sha256(token.getBytes(UTF_8)))
                .toList();
    }

    private List<Long> stamps() {
        return Stream.of(
                        credentials.authorities(),
                        credentials.certificate(),
                        credentials.key(),
                        credentials.tokenFile())
                .filter(Objects::nonNull)
                .flatMap(file ->
                        Stream.of(file.toFile().lastModified(), file.toFile().length()))
                .toList();
    }
}
