package dev.ringmark.agent.auto.tracers;

import dev.ringmark.TraceId;
import dev.ringmark.agent.auto.Declarations;
import dev.ringmark.agent.auto.Library;
import dev.ringmark.agent.auto.Tracing;
import dev.ringmark.options.AutoOptions;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * OpenTelemetry's Java agent. It appends a renamed copy of its API to the boot class path, where class files cannot be
 * read as resources, so this links it without {@code Member}.
 */
final class OpenTelemetryAgent implements Library {
    private static final String API = "io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.";

    @Override
    public String name() {
        return "OpenTelemetry's Java agent";
    }

    @Override
    public boolean isWanted(Set<AutoOptions.Kind> kinds) {
        return !kinds.isEmpty();
    }

    @Override
    public void declare(Declarations library, Tracing tracing) {
        tracing.requests().addIdSource(new CurrentTrace(tracing));
    }

    private final class CurrentTrace implements Callable<@Nullable TraceId> {
        private final Tracing tracing;
        private volatile boolean isLinked;
        private volatile @Nullable MethodHandle digits;

        CurrentTrace(Tracing tracing) {
            this.tracing = tracing;
        }

        @Override
        public @Nullable TraceId call() {
            // At the first request, since that agent may start after this one.
            if (!isLinked) {
                digits = link();
                isLinked = true;
            }
            MethodHandle known = digits;
            if (known == null) {
                return null;
            }
            try {
                TraceId id = TraceId.of((String) known.invokeExact());
                return id.equals(TraceId.NONE) ? null : id;
            } catch (Throwable failure) {
                warn(failure.getClass().getName());
                return null;
            }
        }

        /** {@code Span.current().getSpanContext().getTraceId()}, which is all zeros outside a span. */
        private @Nullable MethodHandle link() {
            try {
                Class<?> span = Class.forName(API + "Span", false, null);
                Class<?> context = Class.forName(API + "SpanContext", false, null);
                MethodHandles.Lookup lookup = MethodHandles.lookup();
                return MethodHandles.filterReturnValue(
                        MethodHandles.filterReturnValue(
                                lookup.findStatic(span, "current", MethodType.methodType(span)),
                                lookup.findVirtual(span, "getSpanContext", MethodType.methodType(context))),
                        lookup.findVirtual(context, "getTraceId", MethodType.methodType(String.class)));
            } catch (ClassNotFoundException absent) {
                return null;
            } catch (ReflectiveOperationException | LinkageError e) {
                warn(e.toString());
                return null;
            }
        }

        private void warn(String cause) {
            tracing.warn("requests do not get the trace ids of " + name() + ": " + cause);
        }
    }
}
