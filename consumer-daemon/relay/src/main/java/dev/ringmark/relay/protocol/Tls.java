package dev.ringmark.relay.protocol;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Wraps a connection in TLS 1.3. */
public final class Tls {
    /** The first byte that a client sends. No frame has that type. */
    public static final int HANDSHAKE = 0x16;

    private static final char[] NO_PASSWORD = {};

    private final SSLContext context;
    private final boolean checksClients;

    /** Reads the files. */
    public Tls(Credentials credentials) throws RefusedException {
        checksClients = credentials.authorities() != null;
        try {
            context = SSLContext.getInstance("TLSv1.3");
            context.init(keyManagers(credentials), trustManagers(credentials.authorities()), null);
        } catch (RefusedException e) {
            throw e;
        } catch (GeneralSecurityException | IOException e) {
            throw new RefusedException("cannot set up TLS: " + e.getMessage(), e);
        }
        CipherWarmUp.start();
    }

    /** Checks that the relay's certificate has the name by which it was reached. */
    public SSLSocket connect(Socket socket, Address relay) throws IOException {
        SSLSocket secure =
                (SSLSocket) context.getSocketFactory().createSocket(socket, relay.host(), relay.port(), true);
        SSLParameters parameters = parametersOf(secure);
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        return secure;
    }

    /** After {@link #HANDSHAKE} was read from the socket. */
    public SSLSocket accept(Socket socket) throws IOException {
        SSLSocket secure = (SSLSocket)
                context.getSocketFactory().createSocket(socket, new ByteArrayInputStream(new byte[] {HANDSHAKE}), true);
        SSLParameters parameters = parametersOf(secure);
        // Client auth is wanted, not needed, so that a sender without a certificate can be told why it is refused.
        parameters.setWantClientAuth(checksClients);
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        return secure;
    }

    private static SSLParameters parametersOf(SSLSocket socket) {
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setProtocols(new String[] {"TLSv1.3"});
        return parameters;
    }

    private static KeyManager @Nullable [] keyManagers(Credentials credentials)
            throws GeneralSecurityException, IOException {
        Path file = credentials.certificate();
        if (file == null) {
            return null;
        }
        List<Certificate> chain = Pem.certificates(file);
        KeyStore store = emptyStore();
        store.setKeyEntry(
                "own",
                Pem.privateKey(Objects.requireNonNullElse(credentials.key(), file), chain.get(0)),
                NO_PASSWORD,
                chain.toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    /** Null means the JDK's default trust store. */
    private static TrustManager @Nullable [] trustManagers(@Nullable Path authorities)
            throws GeneralSecurityException, IOException {
        if (authorities == null) {
            return null;
        }
        KeyStore store = emptyStore();
        for (Certificate authority : Pem.certificates(authorities)) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** It stays in memory, where PKCS12's key derivation would only cost time. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
