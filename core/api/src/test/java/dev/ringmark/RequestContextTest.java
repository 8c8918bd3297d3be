package dev.ringmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RequestContextTest {
    private static final TraceId A = new TraceId(0, 1);
    private static final TraceId B = new TraceId(0, 2);

    private final ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
    private final ScheduledExecutorService wrapped = RequestContext.wrap(pool);

    @AfterEach
    void stopPool() {
        pool.shutdownNow();
        assertThat(RequestContext.current()).isEqualTo(TraceId.NONE);
    }

    @Test
    void scopesNestAndCloseInAnyOrderFromAnyThread() throws Exception {
        RequestContext.Scope outer = RequestContext.open(A);
        RequestContext.Scope none = RequestContext.open(null);
        assertThat(RequestContext.current()).isEqualTo(TraceId.NONE);
        RequestContext.Scope inner = RequestContext.open(B);

        none.close();
        assertThat(RequestContext.current()).isEqualTo(B);
        pool.submit(inner::close).get();
        inner.close();
        assertThat(RequestContext.current()).isEqualTo(A);
        outer.close();
    }

    @Test
    void everyWayToHandInATaskCarriesTheId() throws Exception {
        LinkedBlockingQueue<TraceId> seen = new LinkedBlockingQueue<>();
        Runnable note = () -> seen.add(RequestContext.current());
        Callable<Object> call = Executors.callable(note);
        RequestContext.Scope scope = RequestContext.open(A);
        try (scope) {
            RequestContext.wrap((Executor) pool).execute(note);
            wrapped.execute(note);
            wrapped.submit(note).get();
            wrapped.submit(note, 0).get();
            wrapped.submit(call).get();
            wrapped.invokeAll(List.of(call));
            wrapped.invokeAll(List.of(call), 1, TimeUnit.MINUTES);
            wrapped.invokeAny(List.of(call));
            wrapped.invokeAny(List.of(call), 1, TimeUnit.MINUTES);
            wrapped.schedule(note, 0, TimeUnit.SECONDS).get();
            wrapped.schedule(call, 0, TimeUnit.SECONDS).get();
            var unusedRate = wrapped.scheduleAtFixedRate(note, 0, 1, TimeUnit.DAYS);
            var unusedDelay = wrapped.scheduleWithFixedDelay(note, 0, 1, TimeUnit.DAYS);
        }

        assertThat(pool.submit(RequestContext::current).get()).isEqualTo(TraceId.NONE);
        assertThat(seen).hasSize(13).containsOnly(A);
    }

    @Test
    void aTaskThatLeavesAScopeOpenAndThrowsLeaksNothing() throws Exception {
        Future<?> careless = wrapped.submit(() -> {
            RequestContext.open(B);
            throw new IllegalStateException("careless");
        });

        assertThatThrownBy(careless::get).hasRootCauseMessage("careless");
        assertThat(pool.submit(RequestContext::current).get()).isEqualTo(TraceId.NONE);
    }

    @Test
    void aNewThreadInheritsNothingAndAWrappedTaskHidesItsThreadsId() throws Exception {
        Callable<TraceId> outsideAnyRequest = RequestContext.wrap(RequestContext::current);
        RequestContext.Scope scope = RequestContext.open(A);
        try (scope) {
            assertThat(pool.submit(RequestContext::current).get()).isEqualTo(TraceId.NONE);
            assertThat(outsideAnyRequest.call()).isEqualTo(TraceId.NONE);
            assertThat(RequestContext.current()).isEqualTo(A);
        }
    }

    @Test
    void pastTheDepthLimitTheOuterScopesAreForgotten() {
        for (int depth = 1; depth <= 256; depth++) {
            RequestContext.open(A);
        }
        RequestContext.Scope deepest = RequestContext.open(B);
        assertThat(RequestContext.current()).isEqualTo(B);

        deepest.close();
        assertThat(RequestContext.current()).isEqualTo(TraceId.NONE);
    }

    @Test
    void aNullTaskIsRefusedAsItIsHandedIn() {
        assertThatThrownBy(() -> wrapped.execute(null)).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> wrapped.submit((Callable<?>) null).cancel(false))
                .isInstanceOf(NullPointerException.class);
    }

    @Test
    void aContainerThatCallsCloseByItsNameShutsThePoolDown() throws Exception {
        wrapped.getClass().getMethod("close").invoke(wrapped);

        assertThat(pool.isShutdown()).isTrue();
    }
}
