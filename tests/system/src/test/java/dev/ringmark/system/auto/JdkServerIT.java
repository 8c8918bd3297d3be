package dev.ringmark.system.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.system.DaemonRig;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Event;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The machinery of the built-in probes, on a library that needs no download. */
class JdkServerIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aRequestHasItsRouteAndStatusAndGivesItsIdToProbesAndToTheServicesOwnMarkers() throws Exception {
        String marker =
                "Class.forName(\"dev.ringmark.system.auto.JdkServerIT$OwnMarker\").getMethod(\"mark\").invoke(null);";
        SampleService service = SampleService.compile(
                        sandbox,
                        "JdkServer",
                        source -> source.replace(
                                "// MARK", "try { " + marker + " } catch (Exception e) { throw new Error(e); }"))
                .with(Product.serviceClassPath());

        Trace trace = service.recordSecondRound("--auto", "http", "-m", "JdkServer::price");

        List<Call> calls = Call.named(trace, "http:server").subList(0, 8);
        assertThat(calls)
                .map(call -> call.text("method", "path", "route", "status") + " " + call.failure())
                .containsExactly(
                        "GET /orders/17 /orders/{id} 200 null",
                        "POST /v2/fail /v2/fail 503 status 503",
                        "GET /throw /throw 0 java.lang.IllegalStateException",
                        "GET /private /private 403 null",
                        "GET /later/body /later/body 202 null",
                        "GET /meanwhile /meanwhile 200 null",
                        "GET /later/nothing /later/nothing 0 null",
                        "GET /meanwhile /meanwhile 200 null");
        for (int later : new int[] {4, 6}) {
            assertThat(calls.get(later).startNs() + calls.get(later).durationNs())
                    .as("the end of a response that follows the next request")
                    .isGreaterThan(calls.get(later + 1).startNs());
        }
        assertThat(trace.named("http:server")).map(Event::traceId).doesNotContainNull();
        List<String> ids = calls.stream().limit(2).map(Call::traceId).toList();
        assertThat(ids)
                .startsWith("0af7651916cd43dd8448eb211c80319c")
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        assertThat(Call.named(trace, "JdkServer::price")).map(Call::traceId).startsWith(ids.toArray(String[]::new));
        assertThat(trace.named("shop:price")).map(Event::traceId).startsWith(ids.toArray(String[]::new));
        assertThat(trace.events().toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProgramIsProbedFromItsStart(boolean inProcess) throws Exception {
        Command service = SampleService.compile(sandbox, "JdkServer").command().jvm("-Drounds=1");

        (inProcess
                        ? service.jvm("-javaagent:" + Product.AGENT_JAR + "=auto=all,output=" + sandbox.output())
                        : service.recorded("--auto", "all"))
                .run()
                .assertStatus(0);

        assertThat(Call.named(sandbox.read(), "http:server"))
                .map(call -> call.text("route"))
                .startsWith("/orders/{id}", "/v2/fail");
    }

    @Test
    void aRequestTriggersTheDaemonsFlightRecorder() throws Exception {
        DaemonRig daemons = new DaemonRig(sandbox);
        daemons.configure(
                "[box]",
                "output = traces",
                "when-full = overwrite",
                "auto = all",
                "trigger = http:server over 1us if status == 503");
        daemons.start();

        SampleService.compile(sandbox, "JdkServer")
                .command()
                .jvm("-javaagent:" + Product.AGENT_JAR)
                .start()
                .awaitPause("round-1");

        Path snapshot = Patience.await("the snapshot")
                .until(() -> DaemonRig.find(sandbox.output(), "snapshot-000001"), found -> !found.isEmpty())
                .get(0);
        assertThat(sandbox.reader("print", snapshot).output()).contains("route /v2/fail status 503");
    }

    public static final class OwnMarker {
        private static final Marker PRICE = Marker.define("shop:price", "");

        public static void mark() {
            PRICE.mark();
        }
    }
}
