package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Slow
class WebFluxIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource({"5.3.39, 1.0.39", "7.1.0, 1.4.0"})
    void eachRequestHasOneSpanAndIsCurrentOnlyInItsOwnCode(String spring, String reactorNetty) throws Exception {
        Trace trace = SampleService.compile(
                        sandbox,
                        "WebFluxService",
                        "org.springframework:spring-webflux:" + spring,
                        "org.springframework:spring-context:" + spring,
                        "io.projectreactor.netty:reactor-netty-http:" + reactorNetty)
                .recordSecondRound("--auto", "http", "-m", SampleSteps.SELECTOR);

        List<Call> calls = Call.named(trace, "http:server").stream()
                .filter(call -> !call.text("path").equals("/last"))
                .toList();
        assertThat(calls)
                .map(call -> String.join(
                        " ",
                        SampleSteps.requestOf(call),
                        call.text("method", "path", "route", "status"),
                        call.failure()))
                .containsExactly(
                        "1 POST /echo /echo 200 null",
                        "2 GET /orders/first /orders/{name} 200 null",
                        "3 GET /scheduled /scheduled 200 null",
                        "4 GET /functional/blue /functional/{colour} 200 null",
                        "5 GET /fail /fail 500 java.lang.IllegalStateException",
                        "6 GET /conflict /conflict 409 null",
                        "7 GET /nowhere (not found) 404 null",
                        "8 GET /broken /broken 200 java.lang.ArithmeticException",
                        "9 GET /never /never 0 connection closed",
                        "10 GET /proxy /proxy 200 null",
                        "11 GET /orders/proxied /orders/{name} 200 null",
                        "12 GET /long /long 200 null",
                        "13 GET /orders/filtered /orders/{name} 200 null",
                        "14 GET /orders/absolute /orders/{name} 200 null",
                        "15 GET /scheduled /scheduled 200 null",
                        "16 GET /orders/pipelined /orders/{name} 200 null",
                        "17 GET /socket /socket 101 null",
                        "20 GET /wait/sink /wait/{kind} 200 null",
                        "21 GET /wait/future /wait/{kind} 200 null",
                        "22 GET /wait/cache /wait/{kind} 200 null",
                        "23 GET /wait/create /wait/{kind} 200 null",
                        "24 GET /wait/stream /wait/{kind} 200 null",
                        "25 GET /wait/multicast /wait/{kind} 200 null",
                        "30 GET /release /release 200 null");
        assertThat(calls)
                .map(call -> call.text("port"))
                .containsOnly(calls.get(0).text("port"));
        assertThat(calls)
                .noneMatch(call ->
                        call.text("port").equals("0") || call.text("peer_port").equals("0"));
        assertThat(SampleSteps.of(trace))
                .containsExactlyInAnyOrder(
                        "1 body",
                        "2 first",
                        "3 elastic",
                        "3 delayed",
                        "4 functional",
                        "9 cancelled",
                        "10 response",
                        "11 proxied",
                        "12 last item",
                        "13 filtered",
                        "14 absolute",
                        "15 elastic",
                        "15 delayed",
                        "16 pipelined",
                        "20 sink",
                        "21 future",
                        "22 cache",
                        "23 create",
                        "24 stream",
                        "none multicast",
                        "30 released");
        assertThat(trace.events().toString()).doesNotContain("secret");
    }
}
