import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

public final class OkHttpClients {
    public static void main(String[] args) throws Exception {
        OkHttpClient client = new OkHttpClient();
        ExecutorService stopped = Executors.newSingleThreadExecutor();
        stopped.shutdown();
        OkHttpClient rejecting =
                client.newBuilder().dispatcher(new Dispatcher(stopped)).build();

        ClientCases cases = new ClientCases();
        cases.add(
                "execute",
                (method, url, headers) ->
                        statusOf(client.newCall(request(method, url, headers)).execute()));
        cases.add(
                "enqueue",
                (method, url, headers) -> enqueue(client.newCall(request(method, url, headers)), null)
                        .get());
        String extra = cases.server + "/extra";
        cases.inRequest("extra", () -> {
            Call hanging = client.newCall(request("GET", extra + "/hang"));
            CompletableFuture<Integer> cancelled = enqueue(hanging, null);
            Downstream.HANGING.acquire();
            Object again = ClientCases.outcomeOf(hanging::execute);
            hanging.cancel();
            return List.of(
                    again,
                    cancelled.handle((status, failure) -> failure != null).get(),
                    ClientCases.outcomeOf(enqueue(rejecting.newCall(request("GET", extra + "/rejected")), null)::get),
                    enqueue(
                                    client.newCall(request("GET", extra + "/first")),
                                    client.newCall(request("GET", extra + "/callback")))
                            .get());
        });
        cases.run(args[0]);
    }

    private static Request request(String method, String url, String... headers) {
        return new Request.Builder()
                .url(url.replace("://", "://user:secret@"))
                .headers(Headers.of(headers))
                .method(method, method.equals("POST") ? RequestBody.create(null, "secret".getBytes()) : null)
                .build();
    }

    /** The callback executes the next call, if there is one. */
    private static CompletableFuture<Integer> enqueue(Call call, Call next) {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        call.enqueue(new Callback() {
            @Override
            public void onResponse(Call call, Response response) throws IOException {
                int first = statusOf(response);
                status.complete(next == null ? first : statusOf(next.execute()));
            }

            @Override
            public void onFailure(Call call, IOException e) {
                status.completeExceptionally(e);
            }
        });
        return status;
    }

    private static int statusOf(Response response) throws IOException {
        try (response) {
            response.body().bytes();
            return response.code();
        }
    }
}
