package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.LivePrograms.Shop;
import dev.ringmark.system.LivePrograms.Ticking;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void countsGroupsAndMeasuresWhatAServiceEmits() throws Exception {
        Child spans = startJson("--by", "table", "--histogram");
        Child tiers = startJson("--by", "customer.tier", "--histogram", "n", "--rate-limit", "db:*=1/h");
        Child shop = sandbox.java(Shop.class).start();
        shop.awaitPause("ready").resume();
        shop.awaitPause("done").resume();
        shop.awaitExit().assertStatus(0);

        List<JsonNode> frames = framesOf(spans);
        JsonNode last = frames.get(frames.size() - 1);
        assertThat(column(last, "by_event", "name", "events"))
                .isEqualTo(Map.of("shop:order", 100L, "shop:filled", 100L, "db:query", 200L));
        assertThat(column(last, "by_process", "pid", "lost")).isEqualTo(Map.of("" + shop.pid(), 1L));
        assertThat(last.at("/lost_by_cause/bad_arguments").asLong()).isEqualTo(1);
        assertThat(column(last, "by_span", "name", "count")).isEqualTo(Map.of("db:query", 100L));
        assertThat(column(last, "groups", "value", "count")).isEqualTo(Map.of("orders", 80L, "users", 20L));
        assertThat(Math.max(
                        last.at("/groups/0/histogram/max").asLong(),
                        last.at("/groups/1/histogram/max").asLong()))
                .isPositive()
                .isEqualTo(last.at("/by_span/0/max_ns").asLong());
        assertThat(frames.stream()
                        .mapToDouble(frame -> frame.get("rate").asDouble()
                                * frame.get("interval_ns").asDouble()
                                / 1e9)
                        .sum())
                .as("the rates times their intervals")
                .isBetween(399.0, 401.0);

        frames = framesOf(tiers);
        last = frames.get(frames.size() - 1);
        assertThat(column(last, "groups", "value", "count")).isEqualTo(Map.of("gold", 90L, "null", 10L));
        assertThat(last.at("/groups/1/histogram/p50").asLong()).isEqualTo(40);
        assertThat(last.at("/skipped_by_cause/rate_limited").asLong()).isPositive();
    }

    @Test
    void followsADirectoryInPlainFramesThatKeepTextAsText() throws Exception {
        Child shop = sandbox.java(Shop.class).recordingItself().start();
        Child.Pause ready = shop.awaitPause("ready");
        Child top = sandbox.tool("top", "--by", "symbol", "--interval", "100ms", sandbox.output())
                .start();
        top.awaitMessage("from now on");
        ready.resume();
        top.awaitOutput("400 in all, 1 lost (bad_arguments 1)");
        top.signal("TERM");
        shop.awaitPause("done").resume();
        shop.awaitExit().assertStatus(0);

        assertThat(top.awaitExit().assertStatus(0).output())
                .contains(" 75  shop:order symbol=\"ACME\"\n", " 25  shop:order symbol=\"\\x1b[2J\"\n", "p99.9")
                .doesNotContain("\033");
    }

    @Test
    void redrawsATerminalWithinItsHeight() throws Exception {
        Needs.program("script");
        Child service = sandbox.java(Ticking.class).start();
        Puppeteer.awaitAnyInstance(sandbox);
        assertThat(sandbox.tool("top", "-n", 2, "--interval", "100ms", "--format", "json")
                        .run()
                        .assertSilent()
                        .output())
                .hasLineCount(2);

        Child top = sandbox.tool("top", "--pid", service.pid(), "--by", "n", "--interval", "300ms")
                .under("bash", "-c", "exec script -qec \"stty rows 16; $(printf '%q ' \"$@\")\" /dev/null", "bash")
                .env("TERM", "xterm")
                .env("SHELL", "/bin/bash")
                .start();
        top.awaitOutput("more; --format json");
        Patience.await("a second frame").until(() -> redrawn(top.output()).size() > 2);
        DaemonRig.kill(service);

        List<String> frames = redrawn(top.awaitExit().assertStatus(0).output());
        assertThat(frames).allMatch(frame -> frame.lines().count() <= 16);
        assertThat(frames.get(frames.size() - 1)).contains("shop:order n=", "more; --format json", "Process");
    }

    /** Each frame begins by moving the cursor home. */
    private static List<String> redrawn(String output) {
        return List.of(output.split("\033\\[H"));
    }

    private Child startJson(Object... options) throws IOException {
        Stream<Object> words = Stream.of("top", "--format", "json", "--interval", "200ms");
        Child top =
                sandbox.tool(Stream.concat(words, Stream.of(options)).toArray()).start();
        top.awaitMessage("waiting for one");
        return top;
    }

    private static List<JsonNode> framesOf(Child top) throws Exception {
        top.signal("TERM");
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(top.awaitExit().assertStatus(0).output())
                .readAll();
    }

    private static Map<String, Long> column(JsonNode frame, String table, String key, String value) {
        return frame.required(table)
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.required(key).asText(),
                        row -> row.required(value).asLong()));
    }
}
