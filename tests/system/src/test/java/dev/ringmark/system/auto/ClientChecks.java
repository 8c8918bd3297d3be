package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What holds for each sample that runs {@code ClientCases}. */
final class ClientChecks {
    private static final String ADDED_HEADER = "traceparent: 00-%s-[0-9a-f]{16}-01\\|";

    private final Sandbox sandbox;
    private final SampleService service;
    private final Object[] arguments;

    /** A request as the sample's server saw it. */
    private record Received(String peerPort, String bytes) {
        String path() {
            return bytes.split("[ ;?]", 3)[1];
        }
    }

    ClientChecks(Sandbox sandbox, SampleService service, Object... moreArguments) {
        this.sandbox = sandbox;
        this.service = service;
        arguments = Stream.concat(Stream.of(sandbox.directory()), Stream.of(moreArguments))
                .toArray();
    }

    /**
     * Attaches, and checks the common cases of those clients. The bytes that are sent are among the answers that must
     * not change. Returns the sample's extra calls, as in {@code GET /extra/first 200 null}.
     */
    List<String> assertSpans(String... clients) throws Exception {
        Trace trace = service.recordSecondRound(service.command(arguments), "--auto", "http,client");

        List<Call> calls = Call.named(trace, "http:client");
        Map<String, String> ids = requestIds(trace);
        for (String client : clients) {
            assertCommonCases(client, calls, ids);
        }
        assertThat(trace.named("http:client")).as("each span ends").hasSize(2 * calls.size());
        assertThat(trace.events().toString()).doesNotContain("secret");
        List<Call> extras = calls.stream()
                .filter(call -> Stream.of(clients).noneMatch(client -> isOf(client, call)))
                .toList();
        assertThat(extras).map(Call::traceId).containsOnly(ids.get("extra"));
        return extras.stream().map(ClientChecks::describe).toList();
    }

    /** After {@link #assertSpans}, runs the sample again from its start, and compares the bytes with those of then. */
    void assertPropagation() throws Exception {
        List<Received> untraced = received(3);
        Files.move(sandbox.output(), sandbox.directory().resolve("attached"));

        service.command(arguments)
                .jvm("-Drounds=1")
                .recorded("--auto", "http,client", "--propagate")
                .run()
                .assertStatus(0);

        Trace trace = sandbox.read();
        assertThat(trace.losses()).isEmpty();
        Map<String, String> ids = requestIds(trace);
        List<Received> traced = received(1);
        assertThat(traced).hasSameSizeAs(untraced);
        for (int i = 0; i < traced.size(); i++) {
            Received plain = untraced.get(i);
            String sent = traced.get(i).bytes();
            if (!plain.bytes().contains("TraceParent: ") && !plain.path().endsWith("/outside")) {
                Pattern added = Pattern.compile(ADDED_HEADER.formatted(ids.get(clientOf(plain.path()))));
                assertThat(sent).containsPattern(added);
                sent = added.matcher(sent).replaceFirst("");
            }
            assertThat(sent).isEqualTo(plain.bytes());
        }
    }

    private void assertCommonCases(String client, List<Call> all, Map<String, String> ids) throws IOException {
        List<Call> calls = all.stream().filter(call -> isOf(client, call)).toList();
        assertThat(calls)
                .as(client)
                .map(call -> describe(call)
                        .replace("/" + client + "/", "/")
                        .replaceFirst("(garbage 0) [\\w.]+Exception$", "$1 exception")
                        .replaceFirst("[\\w.]+ConnectException$", "ConnectException"))
                .containsExactly(
                        "GET /orders/17 200 null",
                        "POST /orders 200 null",
                        "GET /missing 404 null",
                        "GET /fail 500 status 500",
                        "GET /moved 200 null",
                        "GET /empty 204 null",
                        "GET /flaky 200 null",
                        "GET /own 200 null",
                        "POST /garbage 0 exception",
                        "GET /refused 0 ConnectException",
                        "GET /outside 200 null");
        assertThat(calls.get(0).text("host", "route")).isEqualTo("127.0.0.1 /" + client + "/orders/{id}");
        assertThat(calls.get(0).text("port"))
                .isNotIn("0", "80", "443", calls.get(9).text("port"));
        assertThat(calls.subList(0, 10)).map(Call::traceId).doesNotContainNull().containsOnly(ids.get(client));
        assertThat(calls.get(10).traceId()).isNotIn(ids.values());

        Map<String, String> lastPeerPorts = received(2).stream()
                .collect(Collectors.toMap(
                        request -> request.path().replace("arrived", "moved"),
                        Received::peerPort,
                        (earlier, later) -> later));
        for (Call call : calls) {
            assertThat(call.text("local_port"))
                    .as("the local port of " + call.text("path"))
                    .isEqualTo(lastPeerPorts.getOrDefault(call.text("path"), "0"));
        }
    }

    private List<Received> received(int round) throws IOException {
        Path file = sandbox.directory().resolve("received-" + round);
        return Files.readAllLines(file).stream()
                .map(line -> line.split(" ", 2))
                .map(parts -> new Received(parts[0], parts[1]))
                .toList();
    }

    /** By the client that works in it. */
    private static Map<String, String> requestIds(Trace trace) {
        return Call.named(trace, "http:server").stream()
                .collect(Collectors.toMap(call -> clientOf(call.text("path")), Call::traceId));
    }

    private static String clientOf(String path) {
        return path.substring(1, path.indexOf('/', 1));
    }

    private static boolean isOf(String client, Call call) {
        return call.text("path").startsWith("/" + client + "/");
    }

    private static String describe(Call call) {
        return call.text("method", "path", "status") + " " + call.failure();
    }
}
