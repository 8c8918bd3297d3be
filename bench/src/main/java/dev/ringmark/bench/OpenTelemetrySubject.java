package dev.ringmark.bench;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A span of the OpenTelemetry SDK, batched in a queue that holds a burst. Its exporter only counts, which flatters it. */
final class OpenTelemetrySubject implements Subject {
    private static final AttributeKey<Long> ID = AttributeKey.longKey("id");
    private static final AttributeKey<Long> QTY = AttributeKey.longKey("qty");

    private final AtomicLong exported = new AtomicLong();
    private final SdkTracerProvider provider = SdkTracerProvider.builder()
            .addSpanProcessor(BatchSpanProcessor.builder(new Counter())
                    .setMaxQueueSize(1 << 18)
                    .setMaxExportBatchSize(1 << 13)
                    .build())
            .build();
    private final Tracer tracer = provider.get("bench");

    @Override
    public long call(long id, int qty) {
        tracer.spanBuilder("order")
                .setNoParent()
                .setAttribute(ID, id)
                .setAttribute(QTY, (long) qty)
                .startSpan()
                .end();
        return 0;
    }

    @Override
    public void settle() {
        provider.forceFlush().join(1, TimeUnit.MINUTES);
    }

    @Override
    public long finish(long calls) {
        provider.close();
        return exported.get();
    }

    private final class Counter implements SpanExporter {
        @Override
        public CompletableResultCode export(Collection<SpanData> spans) {
            exported.addAndGet(spans.size());
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode shutdown() {
            return CompletableResultCode.ofSuccess();
        }
    }
}
