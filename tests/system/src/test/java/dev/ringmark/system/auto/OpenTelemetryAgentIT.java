package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import dev.ringmark.system.support.Trace;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Beside OpenTelemetry's Java agent. The sample names each step after the trace id that this agent has for it. */
@Slow
class OpenTelemetryAgentIT {
    private static final String NO_ID = "0".repeat(32);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @CsvSource({"2.25.0, 1.58.0", "2.34.0, 1.68.0"})
    void aRequestAndItsTasksTakeThatAgentsTraceId(String agent, String api) throws Exception {
        SampleService service =
                SampleService.compile(sandbox, "BesideOpenTelemetry", "io.opentelemetry:opentelemetry-api:" + api);

        Trace trace = service.recordSecondRound(
                underAgent(service.command(), agent), "--auto", "http,executor", "-m", "RequestSteps::step{id=arg1}");

        List<String> ids = checkSteps(trace.named("RequestSteps::step").stream()
                .filter(event -> event.phase().equals("begin"))
                .toList());
        assertThat(Call.named(trace, "http:server")).map(Call::traceId).startsWith(ids.get(0), ids.get(1));
        assertThat(Call.named(trace, "executor:task"))
                .map(task -> task.traceId() + " " + task.text("task"))
                .containsExactly(
                        ids.get(0) + " BesideOpenTelemetry$$Lambda", ids.get(1) + " BesideOpenTelemetry$$Lambda");
    }

    @Test
    void installGivesMarkersThatAgentsTraceIdWithoutRingmarksAgent() throws Exception {
        Path integration = Product.LIB.resolve("integrations/ringmark-opentelemetry.jar");
        String calls = "Class.forName(\"%s\").getMethod(\"%s\"%s).invoke(null%s)";
        String install = calls.formatted("dev.ringmark.opentelemetry.RingmarkContext", "install", "", "");
        String mark = calls.formatted(OwnMarker.class.getName(), "mark", ", String.class", ", id");
        SampleService service = SampleService.compile(
                        sandbox,
                        "BesideOpenTelemetry",
                        source -> source.replace("// INSTALL", "if (!(Boolean) " + install + ") { System.exit(1); }")
                                .replace(
                                        "// MARK", "try { " + mark + "; } catch (Exception e) { throw new Error(e); }"),
                        "io.opentelemetry:opentelemetry-api:1.68.0")
                .with(Product.serviceClassPath() + File.pathSeparator + integration);

        underAgent(service.command(), "2.34.0")
                .jvm("-Drounds=1")
                .recorded("--context", "trace-id")
                .run()
                .assertStatus(0);

        checkSteps(sandbox.read().named("shop:step"));
    }

    /** Returns the ids of the two requests. */
    private static List<String> checkSteps(List<Event> steps) {
        List<String> ids =
                steps.stream().map(step -> (String) step.fields().get("id")).toList();
        String continued = "0af7651916cd43dd8448eb211c80319c";
        assertThat(ids.get(0)).isNotIn(NO_ID, continued);
        assertThat(ids).containsExactly(ids.get(0), ids.get(0), continued, continued, NO_ID);
        assertThat(steps)
                .map(step -> Objects.requireNonNullElse(step.traceId(), NO_ID))
                .isEqualTo(ids);
        return List.of(ids.get(0), continued);
    }

    private Command underAgent(Command service, String version) throws Exception {
        return service.jvm(
                "-javaagent:"
                        + MavenArtifacts.classPath(
                                sandbox, List.of("io.opentelemetry.javaagent:opentelemetry-javaagent:" + version)),
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none");
    }

    public static final class OwnMarker {
        private static final Marker STEP = Marker.define("shop:step", "id %s");

        public static void mark(String id) {
            STEP.mark(id);
        }
    }
}
