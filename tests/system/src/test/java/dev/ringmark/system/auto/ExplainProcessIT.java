package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code explain --pid}, which records a service that has no Ringmark in it. */
class ExplainProcessIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void itExplainsTheRequestsUntilCtrlCAndSaysWhenNoneCame() throws Exception {
        Child service = SampleService.compile(sandbox, "JdkServer").command().start();
        Child.Pause first = service.awaitPause("round-1");
        Child explain = sandbox.tool(
                        "explain",
                        "--pid",
                        service.pid(),
                        "-d",
                        "1h",
                        "-o",
                        sandbox.output(),
                        "-m",
                        "JdkServer::price",
                        "-n",
                        2,
                        "--format",
                        "json")
                .start();
        explain.awaitMessage("ringmark: recording ");
        first.resume();
        service.awaitPause("round-2");
        explain.signal("INT");

        JsonNode answer =
                new ObjectMapper().readTree(explain.awaitExit().assertStatus(0).output());
        assertThat(answer.get("operations"))
                .map(row ->
                        row.get("name").asText() + " " + row.get("operation").asText() + " " + row.get("failed"))
                .contains("http:server GET /orders/{id} 0", "http:server POST /v2/fail 1", "JdkServer::price null 0");
        assertThat(answer.get("slowest"))
                .map(span -> span.get("name").asText())
                .containsExactly("http:server", "http:server");
        assertThat(sandbox.reader("explain", sandbox.output(), "-e", "*::price").output())
                .contains("  Operation\n", "\n\n1. JdkServer::price took ");

        // The earlier trace in that directory is not explained again.
        Exit idle = sandbox.tool("explain", "--pid", service.pid(), "-d", "100ms", "-o", sandbox.output())
                .run()
                .assertStatus(0);
        assertThat(idle.output()).doesNotContain("http:server");
        assertThat(idle.messages()).last().asString().contains("no request came", "--duration", "--method");
    }
}
