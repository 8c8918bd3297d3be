package dev.ringmark.agent.auto.clients;

import dev.ringmark.agent.auto.Advice;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Member;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.agent.auto.clients.PendingCalls.Pending;
import dev.ringmark.agent.auto.clients.PendingCalls.Target;
import dev.ringmark.agent.auto.http.ClientCalls;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's {@code HttpURLConnection}, and the subclass to which {@code HttpsURLConnection} delegates. A span lasts from
 * the step that connects until the response's headers have come, a step fails, or the service disconnects.
 */
final class JdkUrlConnection implements ClientLibrary {
    private static final String CONNECTION = "sun.net.www.protocol.http.HttpURLConnection";
    private static final String SECURE_CONNECTION = "sun.net.www.protocol.https.AbstractDelegateHttpsURLConnection";

    /** A service may leave out any of them. Whatever asks for the status or a header goes through the last. */
    private enum Step {
        CONNECT,
        WRITE,
        READ
    }

    @Override
    public String name() {
        return "the JDK's HttpURLConnection";
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        Steps steps = new Steps(library, new PendingCalls(tracing));
        library.hook(CONNECTION, "connect").with(invocation -> steps.enter(invocation.self(), Step.CONNECT));
        library.hook(SECURE_CONNECTION, "connect").with(invocation -> steps.enter(invocation.self(), Step.CONNECT));
        library.hook(CONNECTION, "getOutputStream").with(invocation -> steps.enter(invocation.self(), Step.WRITE));
        library.hook(CONNECTION, "getInputStream").with(invocation -> steps.enter(invocation.self(), Step.READ));
        library.hook(CONNECTION, "writeRequests").with(invocation -> {
            steps.beforeSending(invocation.self());
            return null;
        });
        library.hook(CONNECTION, "disconnect").with(invocation -> {
            steps.calls.end(invocation.self(), null);
            return null;
        });
    }

    /** Reads fields, since the getters of the response would send the request. */
    private static final class Steps {
        final PendingCalls calls;
        private final Member isLocked;
        private final Member isConnected;
        private final Member isStreaming;
        private final Member body;
        private final Member failure;
        private final Member status;
        private final Member client;
        private final Member socket;
        private final Member headers;
        private final Member setIfAbsent;

        Steps(Declarations library, PendingCalls calls) {
            this.calls = calls;
            isLocked = library.method(CONNECTION, "isLockHeldByCurrentThread");
            isConnected = library.field(CONNECTION, "connected");
            isStreaming = library.method(CONNECTION, "streaming");
            body = library.field(CONNECTION, "inputStream");
            failure = library.field(CONNECTION, "rememberedException");
            status = library.field(CONNECTION, "responseCode");
            client = library.field(CONNECTION, "http");
            socket = library.field("sun.net.NetworkClient", "serverSocket");
            headers = library.field(CONNECTION, "requests");
            setIfAbsent =
                    library.method("sun.net.www.MessageHeader", "setIfNotSet", "java.lang.String", "java.lang.String");
        }

        Advice.@Nullable Exit enter(Object connection, Step step) throws Throwable {
            Pending pending = calls.get(connection);
            // Steps call each other, always with the connection's lock.
            if (isLocked.isTrue(connection)) {
                // A retry may have changed the socket, and a response without a body is about to release it.
                notePort(pending, connection);
                return null;
            } else if (pending == null && !(isUnused(connection) && begin((HttpURLConnection) connection, step))) {
                return null;
            }
            return (value, number, thrown) -> {
                if (thrown != null || step == Step.READ) {
                    long code = Math.max(0, status.number(connection));
                    calls.end(connection, code, reportsStatus(thrown, code) ? null : thrown);
                }
            };
        }

        void beforeSending(Object connection) throws Throwable {
            Pending pending = calls.get(connection);
            notePort(pending, connection);
            if (pending != null && pending.traceparent != null) {
                setIfAbsent.call(headers.get(connection), ClientCalls.TRACEPARENT, pending.traceparent);
            }
        }

        private boolean isUnused(Object connection) throws Throwable {
            return !isConnected.isTrue(connection) && body.get(connection) == null && failure.get(connection) == null;
        }

        private boolean begin(HttpURLConnection connection, Step step) throws Throwable {
            // Opening the output turns a GET into a POST. One that only connects so far is taken to do that next.
            boolean hasOutput = connection.getDoOutput() && (step != Step.READ || isStreaming.isTrue(connection));
            String method = connection.getRequestMethod();
            URL to = connection.getURL();
            return calls.begin(
                    connection,
                    hasOutput && method.equals("GET") ? "POST" : method,
                    new Target(to.getProtocol(), to.getHost(), to.getPort(), to.getPath()));
        }

        private void notePort(@Nullable Pending pending, Object connection) throws Throwable {
            if (pending != null && socket.get(client.get(connection)) instanceof Socket used) {
                pending.connectedFrom(used.getLocalPort());
            }
        }

        /** Unlike other clients, this one throws for a status of 400 or more. */
        private static boolean reportsStatus(@Nullable Throwable thrown, long code) {
            return thrown != null
                    && code >= HttpURLConnection.HTTP_BAD_REQUEST
                    && (thrown instanceof FileNotFoundException || thrown.getClass() == IOException.class);
        }
    }
}
