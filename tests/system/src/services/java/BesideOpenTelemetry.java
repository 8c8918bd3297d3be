import io.opentelemetry.api.trace.Span;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Names each step after the trace id that OpenTelemetry has for it. */
public final class BesideOpenTelemetry {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        // INSTALL
        Rounds.run(() -> {
            Steps.Work work = () -> {
                step();
                pool.execute(BesideOpenTelemetry::step);
                Steps.await(2);
            };
            Steps.request("new", work);
            Steps.request("continued", work, PlainHttp.TRACEPARENT);
            Steps.request("last", () -> {});
            pool.submit(BesideOpenTelemetry::step).get();
            Steps.await(1);
            return Steps.take().size();
        });
    }

    private static void step() {
        String id = Span.current().getSpanContext().getTraceId();
        // MARK
        Steps.step(id);
    }
}
