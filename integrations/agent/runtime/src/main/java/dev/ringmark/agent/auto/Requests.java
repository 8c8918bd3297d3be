package dev.ringmark.agent.auto;

import dev.ringmark.RequestContext;
import dev.ringmark.TraceId;
import dev.ringmark.agent.weaving.PackageOpener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Knows which request each thread works for. It gives the id to the agent's {@link RequestContext}, and to each copy of
 * that class that the service has, so that every event carries it.
 */
public final class Requests {
    private static final int TRACEPARENT_CHARS = 55;

    @SuppressWarnings("ThreadLocalUsage") // It ends with the recording.
    private final ThreadLocal<@Nullable Activation> innermost = new ThreadLocal<>();
    /** So that the end of the recording can close those of the calls that outlast it. */
    private final Set<Activation> open = ConcurrentHashMap.newKeySet();

    private final List<Callable<@Nullable TraceId>> idSources = new CopyOnWriteArrayList<>();
    private final ContextCopies copies;
    private volatile boolean isClosed;

    /** Keeps a request current on one thread until that thread closes it. */
    public final class Activation implements AutoCloseable, Advice.Exit {
        private final @Nullable Request request;
        private final @Nullable Activation outer;
        private final RequestContext.Scope scope;
        private final List<AutoCloseable> copiedScopes;
        private final Thread thread = Thread.currentThread();
        private final boolean isInOtherRecording;

        private Activation(@Nullable Request request) {
            this.request = request;
            outer = innermost.get();
            isInOtherRecording =
                    outer == null ? !RequestContext.current().equals(TraceId.NONE) : outer.isInOtherRecording;
            TraceId id = request == null ? TraceId.NONE : request.id();
            copiedScopes = copies.open(id);
            scope = RequestContext.open(id);
        }

        /** It also ends any later one that its thread has left open. */
        @Override
        public void close() {
            for (Activation left = innermost.get(); left != null && open.contains(this); left = left.outer) {
                innermost.set(left.outer);
                left.closeScopes();
            }
        }

        @Override
        public void exit(@Nullable Object value, long number, @Nullable Throwable thrown) {
            close();
        }

        private void closeScopes() {
            open.remove(this);
            scope.close();
            ContextCopies.close(copiedScopes);
        }
    }

    Requests(ContextCopies copies) {
        this.copies = copies;
    }

    public @Nullable Request current() {
        Activation activation = innermost.get();
        return activation == null ? null : activation.request;
    }

    /** Takes null for work that is of no request. */
    public Activation activate(@Nullable Request request) {
        Activation activation = new Activation(request);
        innermost.set(activation);
        open.add(activation);
        if (isClosed) {
            activation.closeScopes();
        }
        return activation;
    }

    /** Adds another tracer, whose id for the current thread a new request then takes. It gives null if it has none. */
    public void addIdSource(Callable<@Nullable TraceId> source) {
        idSources.add(source);
    }

    /** The id for a request that arrives with that header. */
    public TraceId idFor(@Nullable String traceparent) throws Exception {
        for (Callable<@Nullable TraceId> source : idSources) {
            TraceId id = source.call();
            if (id != null) {
                return id;
            }
        }
        TraceId id = traceparent != null && traceparent.length() >= TRACEPARENT_CHARS
                ? TraceId.of(traceparent)
                : TraceId.NONE;
        // The probe of another recording may have just given it one.
        id = id.equals(TraceId.NONE) && innermost.get() == null ? RequestContext.current() : id;
        return id.equals(TraceId.NONE) ? TraceId.random() : id;
    }

    void close(PackageOpener access) {
        isClosed = true;
        for (Activation outlasting : open) {
            outlasting.closeScopes();
            ThreadLocalValues.clear(access, outlasting.thread, outlasting);
            if (!outlasting.isInOtherRecording) {
                ThreadLocalValues.clear(access, outlasting.thread, outlasting.scope);
            }
        }
    }
}
