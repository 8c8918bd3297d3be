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
class GrpcIT {
    private static final String SERVICE = "/shop.v1beta1.Shop/";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource({
        "1.30.2, grpc-netty-shaded, grpc-core, true",
        "1.58.0, grpc-netty, grpc-inprocess, false",
        "1.85.1, grpc-netty-shaded, grpc-inprocess, true"
    })
    void eachCallHasOneSpanOnEachSide(String version, String transport, String inProcess, boolean propagates)
            throws Exception {
        SampleService service = SampleService.compile(
                sandbox,
                "GrpcService",
                source -> transport.endsWith("shaded")
                        ? source.replace("io.grpc.netty.", "io.grpc.netty.shaded.io.grpc.netty.")
                        : source,
                "io.grpc:" + transport + ":" + version,
                "io.grpc:" + inProcess + ":" + version,
                "io.grpc:grpc-stub:" + version);

        Trace trace = propagates
                ? service.recordSecondRound("--auto", "http,client", "-m", SampleSteps.SELECTOR, "--propagate")
                : service.recordSecondRound("--auto", "http,client", "-m", SampleSteps.SELECTOR);

        String relayed = propagates ? "6" : "new";
        List<Call> served = Call.named(trace, "grpc:server");
        assertThat(served)
                .map(GrpcIT::describe)
                .containsExactly(
                        "1 POST Get Get 0 null",
                        "2 POST Get Get 5 status 5",
                        "3 POST Get Get 2 java.lang.IllegalStateException",
                        "4 POST Missing (not found) 12 status 12",
                        "5 POST Chat Chat 0 null",
                        "6 POST Relay Relay 0 null",
                        relayed + " POST Get Get 0 null",
                        "7 POST Get Get 0 null",
                        "8 POST Never Never 1 status 1");
        List<Call> made = Call.named(trace, "grpc:client");
        assertThat(made)
                .map(GrpcIT::describe)
                .containsExactly(
                        "none POST Get Get 0 null",
                        "none POST Get Get 5 status 5",
                        "none POST Get Get 2 status 2",
                        "none POST Missing Missing 12 status 12",
                        "none POST Chat Chat 0 null",
                        "none POST Relay Relay 0 null",
                        "6 POST Get Get 0 null",
                        "none POST Get Get 0 null",
                        "none POST Never Never 1 status 1",
                        "none POST Get Get 1 status 1");
        for (int i = 0; i < 7; i++) {
            assertThat(made.get(i).text("host", "port", "local_port"))
                    .isEqualTo("127.0.0.1 " + served.get(i).text("port", "peer_port"))
                    .doesNotContain(" 0");
        }
        assertThat(made.get(9).text("host", "port")).isEqualTo("localhost 0");
        assertThat(SampleSteps.of(trace))
                .containsExactly(
                        "1 plain",
                        "2 refuse",
                        "3 throw",
                        "5 chat",
                        "5 one",
                        "5 two",
                        "5 half closed",
                        relayed + " relayed",
                        "6 relayed answer",
                        "6 relayed close",
                        "7 in process",
                        "8 cancelled");
        assertThat(trace.events().toString()).doesNotContain("secret");
    }

    private static String describe(Call call) {
        return SampleSteps.requestOf(call) + " "
                + call.text("method", "path", "route", "status").replace(SERVICE, "") + " " + call.failure();
    }
}
