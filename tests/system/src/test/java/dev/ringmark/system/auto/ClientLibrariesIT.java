package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in probes of OkHttp and Apache HttpClient. */
@Slow
class ClientLibrariesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @ValueSource(strings = {"okhttp:3.14.9", "okhttp:4.12.0", "okhttp-jvm:5.5.1"})
    void eachOkHttpCallHasOneSpanAndOnlyPropagationChangesWhatIsSent(String artifact) throws Exception {
        ClientChecks checks = new ClientChecks(
                sandbox, SampleService.compile(sandbox, "OkHttpClients", "com.squareup.okhttp3:" + artifact));

        assertThat(checks.assertSpans("execute", "enqueue"))
                .map(call -> call.replaceFirst("java.net.SocketException$", "java.io.IOException"))
                .containsExactly(
                        "GET /extra/hang 0 java.io.IOException",
                        "GET /extra/rejected 0 java.io.InterruptedIOException",
                        "GET /extra/first 200 null",
                        "GET /extra/callback 200 null");
        checks.assertPropagation();
    }

    @ParameterizedTest
    @ValueSource(strings = {"5.1.3", "5.6.5"})
    void eachApacheCallHasOneSpanAndOnlyPropagationChangesWhatIsSent(String version) throws Exception {
        ClientChecks checks = new ClientChecks(
                sandbox,
                SampleService.compile(
                        sandbox, "ApacheClients", "org.apache.httpcomponents.client5:httpclient5:" + version));

        assertThat(checks.assertSpans("classic", "async"))
                .containsExactly(
                        "GET /extra/hang 0 java.util.concurrent.CancellationException",
                        "GET /extra/outer 200 null",
                        "GET /extra/inner 200 null",
                        "GET /extra/intercepted 200 null",
                        "GET /extra/intercepted 200 null",
                        "GET /extra/refused 0 org.apache.hc.client5.http.HttpHostConnectException",
                        "GET (malformed) 0 org.apache.hc.client5.http.ClientProtocolException",
                        "GET /extra/first 200 null",
                        "GET /extra/callback 200 null");
        checks.assertPropagation();
    }
}
