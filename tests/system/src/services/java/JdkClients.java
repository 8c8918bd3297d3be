import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Takes the directory for what the servers receive, and a key store. */
public final class JdkClients {
    public static void main(String[] args) throws Exception {
        // Otherwise whether a failed POST is sent again depends on whether its connection was reused.
        System.setProperty("sun.net.http.retryPost", "false");
        SSLContext.setDefault(tls(args[1]));
        String secure =
                "https://127.0.0.1:" + new Downstream(SSLContext.getDefault().getServerSocketFactory()).port();
        HttpClient client = HttpClient.newBuilder()
                .followRedirects(HttpClient.Redirect.ALWAYS)
                .build();
        ClientCases.Client send =
                (method, url, headers) -> client.send(request(method, url, headers), BodyHandlers.ofString())
                        .statusCode();

        ClientCases cases = new ClientCases();
        cases.add("send", send);
        cases.add("send-tls", secure, send);
        cases.add(
                "async",
                (method, url, headers) -> client.sendAsync(request(method, url, headers), BodyHandlers.ofString())
                        .get()
                        .statusCode());
        cases.add("url", (method, url, headers) -> exchange(open(url, headers), method, false));
        cases.add("url-tls", secure, (method, url, headers) -> exchange(open(url, headers), method, true));
        String extra = cases.server + "/extra";
        cases.inRequest("extra", () -> {
            CompletableFuture<?> cancelled = client.sendAsync(request("GET", extra + "/hang"), BodyHandlers.ofString());
            Downstream.HANGING.acquire();
            cancelled.cancel(true);

            HttpClient closing = HttpClient.newHttpClient();
            CompletableFuture<?> aborted =
                    closing.sendAsync(request("GET", extra + "/hang/closed"), BodyHandlers.ofString());
            Downstream.HANGING.acquire();
            if (Runtime.version().feature() >= 21) {
                HttpClient.class.getMethod("shutdownNow").invoke(closing);
            } else {
                aborted.cancel(true);
            }
            aborted.handle((response, failure) -> null).get();

            HttpURLConnection unused = open(extra + "/unused");
            unused.connect();
            unused.disconnect();

            HttpURLConnection streaming = open(extra + "/streamed");
            streaming.setFixedLengthStreamingMode(6);
            return List.of(exchange(streaming, "POST", false));
        });
        cases.run(args[0]);
    }

    private static HttpRequest request(String method, String url, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url.replace("://", "://user:secret@")))
                .method(method, method.equals("POST") ? BodyPublishers.ofString("secret") : BodyPublishers.noBody());
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    private static HttpURLConnection open(String url, String... headers) throws Exception {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(url.replace("://", "://user:secret@")).toURL().openConnection();
        if (headers.length > 0) {
            connection.setRequestProperty(headers[0], headers[1]);
        }
        return connection;
    }

    /** Leaves the method to the connection, and asks for the response several times, as services do. */
    private static int exchange(HttpURLConnection connection, String method, boolean connectsFirst) throws Exception {
        connection.setDoOutput(method.equals("POST"));
        if (connectsFirst) {
            connection.connect();
        }
        if (method.equals("POST")) {
            try (OutputStream out = connection.getOutputStream()) {
                out.write("secret".getBytes());
            }
        }
        connection.getHeaderFields();
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            in.readAllBytes();
        }
        connection.getContentType();
        return status;
    }

    private static SSLContext tls(String file) throws Exception {
        KeyStore store = KeyStore.getInstance(new File(file), "password".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, "password".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
