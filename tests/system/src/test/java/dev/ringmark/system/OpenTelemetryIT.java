package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ringmark.Marker;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.opentelemetry.RingmarkContext;
import dev.ringmark.opentelemetry.RingmarkSpanProcessor;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OpenTelemetryIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    static Tracer tracer() {
        return SdkTracerProvider.builder()
                .addSpanProcessor(new RingmarkSpanProcessor())
                .build()
                .get("shop");
    }

    public static final class Request {
        static final Marker STEP = Marker.define("shop:step", "at %s");

        public static void main(String[] args) throws InterruptedException {
            Program.report("installed", RingmarkContext.install());
            Tracer tracer = tracer();
            Span request =
                    tracer.spanBuilder("GET /cart").setSpanKind(SpanKind.SERVER).startSpan();
            try (Scope unused = request.makeCurrent()) {
                STEP.mark("inside");
                Span query = tracer.spanBuilder("query\n").startSpan();
                Thread other = new Thread(Context.current().wrap(() -> {
                    STEP.mark("handed on");
                    query.setStatus(StatusCode.ERROR, "timeout").end();
                }));
                other.start();
                other.join();
                Context.root().wrap(() -> STEP.mark("detached")).run();
            }
            request.setAttribute("status", 200).end();
            STEP.mark("after");
            Program.report("trace", request.getSpanContext().getTraceId());
            Program.report("span", request.getSpanContext().getSpanId());
        }
    }

    public static final class Careless {
        public static void main(String[] args) {
            Tracer tracer = tracer();
            for (int i = 0; i <= 100_000; i++) {
                tracer.spanBuilder("order " + i).startSpan();
            }
            Program.report("installed", RingmarkContext.install());
        }
    }

    public static final class Server {
        static final Instant EARLIER = Instant.parse("2026-12-25T10:15:00.000000007Z");

        public static void main(String[] args) {
            Tracer tracer = SdkTracerProvider.builder()
                    .setSampler(new RecordingOnlyHealth())
                    .addSpanProcessor(new RingmarkSpanProcessor())
                    .build()
                    .get("shop");
            Span health = tracer.spanBuilder("health").startSpan();
            Program.report("recording", health.isRecording());
            health.setAttribute("ok", true)
                    .addEvent("checked")
                    .recordException(new IOException())
                    .end();

            Span request =
                    tracer.spanBuilder("GET").setSpanKind(SpanKind.SERVER).startSpan();
            request.updateName("GET /orders/{id}")
                    .addEvent(
                            "cache miss",
                            Attributes.builder().put("key", "secret-key").build(),
                            EARLIER)
                    .recordException(
                            new IllegalStateException("secret-message", new IOException("secret-cause")),
                            Attributes.builder().put("retry", 2).build())
                    .setStatus(StatusCode.ERROR)
                    .end();
            Program.report("trace", request.getSpanContext().getTraceId());
            Program.report("span", request.getSpanContext().getSpanId());

            tracer.spanBuilder("exception")
                    .startSpan()
                    .updateName("secret-name")
                    .recordException(new IOException("handled"))
                    .end();
        }
    }

    static final class RecordingOnlyHealth implements Sampler {
        @Override
        public SamplingResult shouldSample(
                Context parent, String traceId, String name, SpanKind kind, Attributes given, List<LinkData> links) {
            return name.equals("health") ? SamplingResult.recordOnly() : SamplingResult.recordAndSample();
        }

        @Override
        public String getDescription() {
            return "records health checks without sampling them";
        }
    }

    @Test
    void aSampledSpanHasItsLastNameItsEventsAndItsExceptions() throws Exception {
        Exit exit = recordServer("--context", "trace-id");

        Trace trace = sandbox.read();
        List<Event> events = trace.events();
        String span = exit.reported("span");
        assertThat(exit.reported("recording")).isEqualTo("true");
        assertThat(trace.names())
                .containsExactly(
                        "otel:GET",
                        "otel:span_event",
                        "otel:exception",
                        "otel:GET",
                        "otel:other",
                        "otel:exception",
                        "otel:other");
        assertThat(events.subList(0, 4)).extracting(Event::traceId).containsOnly(exit.reported("trace"));
        assertThat(events.get(1).values())
                .containsExactly(span, Server.EARLIER.toString(), "cache miss", "key=secret-key");
        assertThat(events.get(2).fields())
                .containsEntry("otel_id", span)
                .containsEntry("type", "java.lang.IllegalStateException")
                .containsEntry("attributes", "retry=2");
        assertThat((String) events.get(2).fields().get("failure"))
                .startsWith("java.lang.IllegalStateException: secret-message\n\tat ")
                .contains("Caused by: java.io.IOException: secret-cause");
        assertThat(events.get(3).fields()).isEqualTo(Map.of("name", "GET /orders/{id}"));
        assertThat(events.get(3).span().failure()).isEqualTo("java.lang.IllegalStateException: secret-message");
        assertThat(events.get(4).fields()).containsEntry("name", "exception");
        assertThat(events.get(6).fields()).isEqualTo(Map.of("name_2", "secret-name"));
        assertThat(events.get(6).span().failure())
                .as("an exception alone is no failure")
                .isNull();
        try (EventCursor cursor = EventCursor.open(List.of(sandbox.output()), damage -> {})) {
            assertThat(cursor.definitions())
                    .filteredOn(definition -> definition.spanPart() != null)
                    .extracting(EventDefinition::name, EventDefinition::operation)
                    .containsOnly(tuple("otel:GET", List.of("name")), tuple("otel:other", List.of("name_2")));
        }
    }

    @Test
    void omittedValuesReachNoFileAndEventsAreSelectedWithoutTheirSpan() throws Exception {
        recordServer("--omit", "attributes,failure,name", "-x", "otel:GET");

        assertThat(sandbox.read().names())
                .containsExactly("otel:span_event", "otel:exception", "otel:other", "otel:exception", "otel:other");
        for (Path file : FileTrees.files(sandbox.output())) {
            assertThat(file).content(StandardCharsets.ISO_8859_1).doesNotContain("secret");
        }
    }

    private Exit recordServer(String... options) throws Exception {
        return Libraries.java(sandbox, Server.class, "otel", "opentelemetry-")
                .recorded(options)
                .run()
                .assertClean();
    }

    @Test
    void spansAndMarkersCarryTheTraceId() throws Exception {
        Exit exit = Libraries.java(sandbox, Request.class, "otel", "opentelemetry-")
                .recorded("--context", "trace-id")
                .run()
                .assertClean();

        Trace trace = sandbox.read();
        String id = exit.reported("trace");
        String span = exit.reported("span");
        assertThat(exit.reported("installed")).isEqualTo("true");
        assertThat(trace.events())
                .extracting(Event::name, Event::phase, Event::traceId)
                .containsExactly(
                        tuple("otel:GET /cart", "begin", id),
                        tuple("shop:step", "instant", id),
                        tuple("otel:other", "begin", id),
                        tuple("shop:step", "instant", id),
                        tuple("otel:other", "end", id),
                        tuple("shop:step", "instant", null),
                        tuple("otel:attributes", "instant", id),
                        tuple("otel:GET /cart", "end", id),
                        tuple("shop:step", "instant", null));
        assertThat(trace.events().get(0).values()).containsExactly(span, null, "SERVER");
        assertThat(trace.events().get(2).values()).endsWith(span, "INTERNAL", "query\n");
        assertThat(trace.events().get(4).span().failure()).isEqualTo("timeout");
        assertThat(trace.only("otel:attributes").values()).containsExactly(span, "GET /cart", "status=200");
    }

    @Test
    void namesAndOpenSpansAreBoundedAndALateInstallSaysSo() throws Exception {
        Exit exit = Libraries.java(sandbox, Careless.class, "otel", "opentelemetry-")
                .recorded()
                .run()
                .assertStatus(0);

        assertThat(exit.reported("installed")).isEqualTo("false");
        assertThat(exit.onlyMessage()).contains("before anything uses OpenTelemetry");
        Set<String> names = new HashSet<>();
        sandbox.forEachEvent(event -> names.add(event.name()));
        assertThat(names).hasSize(1001).contains("otel:order 999", "otel:other");
        assertThat(exit.summary().events()).isEqualTo(100_001 + 50_000);
    }
}
