import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** All of its requests share one event loop. */
@Configuration(proxyBeanMethods = false)
@EnableWebFlux
@RestController
public class WebFluxService {
    private static final List<String> WAITS = List.of("sink", "future", "cache", "create", "stream", "multicast");
    private static final Semaphore PROGRESS = new Semaphore(0);
    private static volatile Signals signals;
    private static int port;

    /** What several requests wait for, and another sends. */
    private record Signals(
            Sinks.One<String> one, CompletableFuture<String> future, Mono<String> cached, Sinks.Many<String> many) {}

    public static void main(String[] args) throws Exception {
        var context = new AnnotationConfigApplicationContext(WebFluxService.class);
        port = HttpServer.create()
                .host("127.0.0.1")
                .runOn(LoopResources.create("server", 1, true))
                .handle(new ReactorHttpHandlerAdapter(
                        WebHttpHandlerBuilder.applicationContext(context).build()))
                .bindNow()
                .port();
        Rounds.run(WebFluxService::round);
    }

    private static List<String> round() throws Exception {
        List<String> answers = new ArrayList<>();
        try (Socket late = begin(1, "POST /echo HTTP/1.0", "Content-Length: 6")) {
            PROGRESS.acquire();
            answers.add(send(2, "GET /orders/first;jsessionid=secret?token=secret"));
            late.getOutputStream().write("secret".getBytes(UTF_8));
            answers.add(answerOf(late));
        }
        answers.add(send(3, "GET /scheduled"));
        answers.add(send(4, "GET /functional/blue"));
        answers.add(send(5, "GET /fail"));
        answers.add(send(6, "GET /conflict"));
        answers.add(send(7, "GET /nowhere"));
        answers.add(send(8, "GET /broken"));
        try (Socket leaving = begin(9, "GET /never HTTP/1.1")) {
            PROGRESS.acquire();
        }
        PROGRESS.acquire();
        answers.add(send(10, "GET /proxy"));
        answers.add(send(12, "GET /long").length() + " characters");
        answers.add(send(13, "GET /orders/filtered"));
        answers.add(send(14, "GET http://user:secret@localhost/orders/absolute"));
        try (Socket pipelined = begin(15, "GET /scheduled HTTP/1.1")) {
            pipelined.getOutputStream().write(head(16, "GET /orders/pipelined HTTP/1.1"));
            answers.add(new Scanner(pipelined.getInputStream(), UTF_8).findWithinHorizon("pipelined", 0));
        }
        try (Socket upgraded = begin(
                17,
                "GET /socket HTTP/1.1",
                "Connection: Upgrade",
                "Upgrade: websocket",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==")) {
            answers.add(new BufferedReader(new InputStreamReader(upgraded.getInputStream(), UTF_8)).readLine());
        }
        answers.addAll(waitForAnotherRequest());
        // Once this has been answered, the event loop has finished with all the others.
        send(99, "GET /last");
        return answers;
    }

    private static List<String> waitForAnotherRequest() throws Exception {
        Sinks.One<String> one = Sinks.one();
        signals = new Signals(
                one,
                new CompletableFuture<>(),
                one.asMono().cache(),
                Sinks.many().multicast().directBestEffort());
        List<Socket> waiting = new ArrayList<>();
        for (String kind : WAITS) {
            waiting.add(begin(20 + waiting.size(), "GET /wait/" + kind + " HTTP/1.0"));
            PROGRESS.acquire();
        }
        List<String> answers = new ArrayList<>(List.of(send(30, "GET /release")));
        for (Socket socket : waiting) {
            try (socket) {
                answers.add(answerOf(socket));
            }
        }
        return answers;
    }

    private static String send(int request, String methodAndTarget) throws IOException {
        try (Socket socket = begin(request, methodAndTarget + " HTTP/1.0")) {
            return answerOf(socket);
        }
    }

    private static Socket begin(int request, String line, String... headers) throws IOException {
        Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), port);
        socket.getOutputStream().write(head(request, line, headers));
        return socket;
    }

    private static byte[] head(int request, String line, String... headers) {
        List<String> lines = new ArrayList<>(
                List.of(line, "Host: localhost", "Cookie: id=secret", "traceparent: " + Steps.traceparent(request)));
        lines.addAll(List.of(headers));
        return (String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8);
    }

    private static String answerOf(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Bean
    WebFilter filter() {
        // Like the publisher of a library that has threads of its own.
        Mono<String> foreign = Mono.fromDirect(subscriber -> new Thread(() -> subscriber.onSubscribe(
                        Operators.scalarSubscription(Operators.toCoreSubscriber(subscriber), "")))
                .start());
        return (exchange, chain) -> {
            String path = exchange.getRequest().getPath().value();
            if (path.equals("/echo")) {
                PROGRESS.release();
            }
            ServerWebExchange changed = exchange.mutate()
                    .request(request -> request.header("filtered", "yes"))
                    .build();
            return path.endsWith("/filtered") ? foreign.flatMap(any -> chain.filter(changed)) : chain.filter(changed);
        };
    }

    @Bean
    RouterFunction<ServerResponse> routes() {
        return route().GET(
                        "/functional/{colour}", request -> ServerResponse.ok().bodyValue(Steps.step("functional")))
                .build();
    }

    @GetMapping("/orders/{name}")
    String order(@PathVariable String name) {
        return Steps.step(name);
    }

    @PostMapping("/echo")
    Mono<String> echo(@RequestBody Mono<String> body) {
        return body.doOnNext(text -> Steps.step("body"));
    }

    @GetMapping("/scheduled")
    Mono<String> scheduled() {
        return Mono.fromCallable(() -> Steps.step("elastic"))
                .subscribeOn(Schedulers.boundedElastic())
                .delayElement(Duration.ofMillis(1))
                .map(any -> Steps.step("delayed"));
    }

    @GetMapping("/fail")
    String fail() {
        throw new IllegalStateException("secret");
    }

    @GetMapping("/conflict")
    String conflict() {
        throw new ResponseStatusException(HttpStatus.CONFLICT, "secret");
    }

    @GetMapping("/broken")
    Flux<String> broken() {
        return Flux.just("part")
                .concatWith(Mono.delay(Duration.ofMillis(1)).then(Mono.error(new ArithmeticException())));
    }

    @GetMapping("/never")
    Mono<String> never() {
        return Mono.<String>never().doOnSubscribe(any -> PROGRESS.release()).doOnCancel(() -> {
            Steps.step("cancelled");
            PROGRESS.release();
        });
    }

    @GetMapping("/proxy")
    Mono<String> proxy() {
        return WebClient.create("http://127.0.0.1:" + port)
                .get()
                .uri("/orders/proxied")
                .header("traceparent", Steps.traceparent(11))
                .retrieve()
                .bodyToMono(String.class)
                .map(any -> Steps.step("response"));
    }

    @GetMapping("/long")
    Flux<String> longAnswer() {
        return Flux.range(1, 500).map(item -> item == 500 ? Steps.step("last item") : "item");
    }

    @GetMapping("/socket")
    Mono<Void> socket(ServerWebExchange exchange) {
        return new HandshakeWebSocketService()
                .handleRequest(exchange, session -> session.receive().then());
    }

    @GetMapping("/wait/{kind}")
    Mono<String> await(@PathVariable String kind) {
        Mono<String> signal = switch (kind) {
            case "sink" -> signals.one().asMono();
            case "future" -> Mono.fromFuture(signals.future());
            case "cache" -> signals.cached();
            case "create" -> Mono.create(sink -> signals.future().thenAccept(sink::success));
            case "stream" ->
                Flux.<String>create(sink -> signals.future().thenAccept(sink::next))
                        .next();
            default -> signals.many().asFlux().next();
        };
        return signal.map(any -> Steps.step(kind)).doOnSubscribe(any -> PROGRESS.release());
    }

    @GetMapping("/release")
    String release() {
        signals.one().tryEmitValue("");
        signals.future().complete("");
        signals.many().tryEmitNext("");
        return Steps.step("released");
    }
}
