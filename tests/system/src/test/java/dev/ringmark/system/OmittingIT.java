package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.Marker;
import dev.ringmark.Span;
import dev.ringmark.Tracepoint;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Trace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whoever leaves a secret out gets that, or hears that nothing matched. */
class OmittingIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void namesMatchInAnySpellingAndAFailuresTextCanBeLeftOut() throws Exception {
        sandbox.java(Logins.class)
                .recorded("--omit", "api_token,Session-Key,failure")
                .run()
                .assertClean();

        Trace trace = sandbox.read();
        assertThat(trace.events())
                .extracting(event -> event.fields().toString())
                .containsExactly("{user=ada}", "{}", "{}");
        assertThat(trace.events().get(1).span().failure()).isEqualTo("(omitted)");
        for (Path file : FileTrees.files(sandbox.output())) {
            assertThat(file).content(StandardCharsets.ISO_8859_1).doesNotContain("secret");
        }
    }

    @Test
    void whatMatchedNothingIsReportedWithTheNearestNames() throws Exception {
        Exit exit = sandbox.java(Logins.class)
                .recorded("--omit", "apitokn,user", "-x", "shop:refesh")
                .run();

        assertThat(exit.assertStatus(0).messages())
                .satisfiesExactly(
                        line -> assertThat(line).contains("'shop:refesh' to exclude", "shop:refresh"),
                        line -> assertThat(line).contains("'apitokn' to omit", "apiToken"));
    }

    @Test
    void soItIsWhenANamedRecordingStops() throws Exception {
        sandbox.tool("start", "box", "-o", "traces", "--when-full", "overwrite", "--omit", "m")
                .run()
                .assertStatus(0);
        Puppeteer.start(sandbox, "shop");

        assertThat(sandbox.tool("stop", "box").run().assertStatus(0).messages())
                .anyMatch(line -> line.contains("'m' to omit"));
    }

    static final class Logins {
        record Login(String user, String apiToken) {}

        public static void main(String[] args) {
            Span span = Tracepoint.define("shop:login", Login.class).span(new Login("ada", "secret"));
            span.fail(new IllegalArgumentException("wrong token: secret"));
            span.close();
            Marker.define("shop:refresh", "session_key %s").mark("secret");
        }
    }
}
