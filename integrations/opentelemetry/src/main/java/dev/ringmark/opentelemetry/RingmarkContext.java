package dev.ringmark.opentelemetry;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.spi.OtherTracer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Keeps {@link RequestContext} in sync with the trace id of OpenTelemetry's current span, on every thread. */
public final class RingmarkContext {
    private static final String AGENTS_CONTEXT = "io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context";

    private static boolean isOffered;

    private RingmarkContext() {}

    /**
     * Call it before anything uses OpenTelemetry, which accepts no context storage wrapper later. Under
     * OpenTelemetry's Java agent, any time will do.
     *
     * @return false if it came too late, which is also said on standard error
     */
    public static synchronized boolean install() {
        if (isUnderJavaAgent()) {
            // That agent attaches contexts to a storage of its own, which no wrapper sees. Asking once loads the
            // classes.
            currentId();
            OtherTracer.set(RingmarkContext::currentId);
            return true;
        }
        if (!isOffered) {
            isOffered = true;
            ContextStorage.addWrapper(Following::new);
        }
        boolean[] seen = {false};
        Context.current().with(Following.TEST, seen).wrap(() -> {}).run();
        if (!seen[0]) {
            System.err.println(
                    "ringmark: events will lack OpenTelemetry's trace id; call RingmarkContext.install() before"
                            + " anything uses OpenTelemetry");
        }
        return seen[0];
    }

    static TraceId idOf(SpanContext span) {
        String digits = span.getTraceId();
        return new TraceId(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }

    private static boolean isUnderJavaAgent() {
        try {
            Class.forName(AGENTS_CONTEXT, false, null);
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private static TraceId currentId() {
        try {
            SpanContext span = Span.current().getSpanContext();
            return span.isValid() ? idOf(span) : TraceId.NONE;
        } catch (RuntimeException | LinkageError e) {
            // A marker never throws into the service.
            return TraceId.NONE;
        }
    }

    private record Following(ContextStorage inner) implements ContextStorage {
        /** Other wrappers may hide this one, so installation is verified by attaching a context with this key. */
        static final ContextKey<boolean[]> TEST = ContextKey.named("ringmark-test");

        @Override
        public Scope attach(Context context) {
            boolean[] seen = context.get(TEST);
            if (seen != null) {
                seen[0] = true;
            }
            SpanContext span = Span.fromContext(context).getSpanContext();
            // An id that the service set itself holds until there is a span; a span's id ends with its context.
            if (!span.isValid() && !Span.current().getSpanContext().isValid()) {
                return inner.attach(context);
            }
            Scope attached = inner.attach(context);
            RequestContext.Scope request = RequestContext.open(span.isValid() ? idOf(span) : TraceId.NONE);
            return () -> {
                request.close();
                attached.close();
            };
        }

        @Override
        public @Nullable Context current() {
            return inner.current();
        }

        @Override
        public Context root() {
            return inner.root();
        }
    }
}
