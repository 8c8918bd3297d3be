import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.async.methods.SimpleHttpRequest;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpRequestInterceptor;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;

public final class ApacheClients {
    private static final class RetryFlaky extends DefaultHttpRequestRetryStrategy {
        RetryFlaky() {
            super(1, TimeValue.ofMilliseconds(1));
        }

        @Override
        public boolean retryRequest(HttpRequest request, IOException failure, int attempts, HttpContext context) {
            return attempts == 1 && request.getPath().endsWith("flaky");
        }
    }

    public static void main(String[] args) throws Exception {
        ClientCases cases = new ClientCases();
        String extra = cases.server + "/extra";
        CloseableHttpClient minimal = HttpClients.createMinimal();
        HttpRequestInterceptor interceptor = (request, entity, context) -> {
            if (request.getPath().endsWith("intercepted")) {
                request.addHeader("TraceParent", ClientCases.OWN_TRACEPARENT);
            } else if (request.getPath().endsWith("outer")) {
                execute(minimal, "GET", extra + "/inner");
            }
        };
        CloseableHttpClient classic = HttpClients.custom()
                .setRetryStrategy(new RetryFlaky())
                .addRequestInterceptorLast(interceptor)
                .build();
        CloseableHttpAsyncClient async = HttpAsyncClients.custom()
                .setRetryStrategy(new RetryFlaky())
                .addRequestInterceptorLast(interceptor)
                .build();
        async.start();

        cases.add("classic", (method, url, headers) -> execute(classic, method, url, headers));
        cases.add("async", (method, url, headers) -> {
            Future<SimpleHttpResponse> response;
            // If the connection closes before execute has returned, the client fails the request a second time.
            synchronized (Downstream.ANSWERING) {
                response = async.execute(request(method, url, headers), null);
            }
            return response.get().getCode();
        });
        cases.inRequest("extra", () -> {
            Future<?> cancelled = async.execute(request("GET", extra + "/hang"), null);
            Downstream.HANGING.acquire();
            HttpClientContext reused = HttpClientContext.create();
            return List.of(
                    cancelled.cancel(true),
                    execute(classic, "GET", extra + "/outer"),
                    execute(classic, "GET", extra + "/intercepted"),
                    async.execute(request("GET", extra + "/intercepted"), reused, null)
                            .get()
                            .getCode(),
                    ClientCases.outcomeOf(
                            async.execute(request("GET", cases.refusing + "/extra/refused"), reused, null)::get),
                    ClientCases.outcomeOf(
                            () -> execute(classic, "GET", extra.replace("://", "://user:secret@") + "/a b")),
                    chain(async, extra + "/first", extra + "/callback")
                            .get()
                            .get()
                            .getCode());
        });
        cases.run(args[0]);
    }

    private static int execute(CloseableHttpClient client, String method, String url, String... headers)
            throws IOException {
        ClassicHttpRequest request = new BasicClassicHttpRequest(method, url);
        request.setEntity(method.equals("POST") ? new StringEntity("secret") : null);
        if (headers.length > 0) {
            request.addHeader(headers[0], headers[1]);
        }
        int status = client.execute(request, response -> response.getCode());
        if (headers.length == 0 && request.containsHeader("traceparent")) {
            throw new IllegalStateException("the service's request was changed");
        }
        return status;
    }

    private static SimpleHttpRequest request(String method, String url, String... headers) {
        SimpleHttpRequest request = SimpleHttpRequest.create(method, url);
        if (method.equals("POST")) {
            request.setBody("secret", ContentType.TEXT_PLAIN);
        }
        if (headers.length > 0) {
            request.addHeader(headers[0], headers[1]);
        }
        return request;
    }

    /** Makes the second call in the callback of the first. */
    private static Future<Future<SimpleHttpResponse>> chain(
            CloseableHttpAsyncClient client, String first, String second) {
        CompletableFuture<Future<SimpleHttpResponse>> next = new CompletableFuture<>();
        client.execute(request("GET", first), new FutureCallback<>() {
            @Override
            public void completed(SimpleHttpResponse response) {
                next.complete(client.execute(request("GET", second), null));
            }

            @Override
            public void failed(Exception e) {
                next.completeExceptionally(e);
            }

            @Override
            public void cancelled() {
                next.cancel(false);
            }
        });
        return next;
    }
}
