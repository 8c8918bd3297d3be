package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ringmark.Marker;
import dev.ringmark.opentelemetry.RingmarkContext;
import dev.ringmark.opentelemetry.RingmarkSpanProcessor;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Program;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.util.HashSet;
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
