package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The built-in probes of {@code HttpClient} and {@code HttpURLConnection}, with and without TLS. */
class JdkClientsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachCallHasOneSpanAndIsSentUnchanged() throws Exception {
        assertSpans();
    }

    @Test
    @Slow
    void propagationAddsOnlyItsHeader() throws Exception {
        assertSpans().assertPropagation();
    }

    private ClientChecks assertSpans() throws Exception {
        ClientChecks checks = new ClientChecks(sandbox, SampleService.compile(sandbox, "JdkClients"), keyStore());

        assertThat(checks.assertSpans("send", "send-tls", "async", "url", "url-tls"))
                .satisfiesExactly(
                        call -> assertThat(call)
                                .isEqualTo("GET /extra/hang 0 java.util.concurrent.CancellationException"),
                        call -> assertThat(call).matches("GET /extra/hang/closed 0 .*(IO|Cancellation)Exception"),
                        call -> assertThat(call).isEqualTo("GET /extra/unused 0 null"),
                        call -> assertThat(call).isEqualTo("POST /extra/streamed 200 null"));
        return checks;
    }

    private Path keyStore() throws Exception {
        Path store = sandbox.directory().resolve("keys.p12");
        String options = "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1"
                + " -storepass password";
        sandbox.command(Stream.concat(Stream.of(options.split(" ")), Stream.of("-keystore", store))
                        .toArray())
                .under(Path.of(System.getProperty("java.home"), "bin", "keytool")
                        .toString())
                .run()
                .assertStatus(0);
        return store;
    }
}
