import io.opentelemetry.api.trace.Span;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Names each step after the trace id that OpenTelemetry has for it. */
public final class BesideOpenTelemetry {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        // INSTALL
        Rounds.run(() -> {
            RequestSteps.Work work = () -> {
                step();
                pool.execute(BesideOpenTelemetry::step);
                RequestSteps.await(2);
            };
            RequestSteps.request("new", work);
            RequestSteps.request("continued", work, PlainHttp.TRACEPARENT);
            RequestSteps.request("last", () -> {});
            pool.submit(BesideOpenTelemetry::step).get();
            RequestSteps.await(1);
            return RequestSteps.take().size();
        });
    }

    private static void step() {
        String id = Span.current().getSpanContext().getTraceId();
        // MARK
        RequestSteps.step(id);
    }
}
