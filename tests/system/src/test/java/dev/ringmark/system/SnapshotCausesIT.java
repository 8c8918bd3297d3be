package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.shop.Incident;
import com.shop.OrderPages;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code snapshots} and {@code explain} say of why a snapshot was taken. */
class SnapshotCausesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void anEventTheCommandAndTheEndAreToldApart() throws Exception {
        String trigger = "shop:order if n == 7 || $thread == \"a;\u001bb\"";
        sandbox.tool(
                        "start",
                        "box",
                        "-o",
                        sandbox.output(),
                        "--when-full=overwrite",
                        "--trigger=db:query over 1h; shop:* if n == 99; " + trigger)
                .run()
                .assertStatus(0);
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        shop.mark(0, 10);
        awaitSnapshots(1);
        shop.mark(10, 11);
        sandbox.tool("snapshot", "box").run().assertClean();
        shop.exit().assertSilent();

        JsonNode listed = list(sandbox.output());

        assertThat(listed.findValuesAsText("reason")).containsExactly("trigger", "command", "end");
        JsonNode first = listed.get(0);
        Path path = Path.of(first.get("path").asText());
        assertThat(first.get("trigger").asText()).isEqualTo(trigger);
        assertThat(first.get("event").asText()).isEqualTo("shop:order");
        assertThat(first.get("span").isNull()).isTrue();
        assertThat(first.get("service").asText()).isEqualTo("shop");
        assertThat(first.get("bytes").asLong()).isGreaterThan(Files.size(path.resolve("metadata")));
        assertThat(sandbox.reader("print", path, "--filter", "n == 7").output())
                .startsWith(first.get("time").asText());
        assertThat(sandbox.reader("snapshots", sandbox.output()).output())
                .contains("shop[" + shop.pid() + "]", "trigger 'shop:order if n == 7", path.toString())
                .doesNotContain("\u001b");
        assertThat(sandbox.reader("explain", path).messages()).anyMatch(message -> message.contains("n == 7"));
    }

    @Test
    void explainStartsWithTheSpanThatFiredThoughOthersAreSlower() throws Exception {
        sandbox.java(OrderPages.class, 2)
                .recordingItself()
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .env("RINGMARK_TRIGGER", "db:query over 1ns")
                .env("RINGMARK_TRIGGER_INTERVAL", "1h")
                .run()
                .assertStatus(0);

        JsonNode span = list(sandbox.output()).at("/0/span");
        JsonNode explained = json(sandbox.reader("explain", sandbox.output(), "--format", "json"));

        assertThat(span.get("operation").asText()).isEqualTo("items");
        assertThat(explained.at("/slowest/0/id")).isEqualTo(span.get("id"));
        assertThat(explained.at("/slowest/0/duration_ns")).isEqualTo(span.get("duration_ns"));
        assertThat(explained.at("/slowest/0/trigger").asText()).isEqualTo("db:query over 1ns");
        assertThat(explained.at("/slowest/1/trigger").isNull()).isTrue();
        assertThat(sandbox.reader("explain", sandbox.output()).output())
                .startsWith("1. items (db:query) took")
                .contains("Triggered a snapshot: db:query over 1ns");
        assertThat(sandbox.reader("explain", sandbox.output(), "-e", "shop:page")
                        .onlyMessage())
                .contains("that span is not selected");
    }

    @Test
    void aSiblingNamesTheSameSpanAndTheApiIsAReasonToo() throws Exception {
        Child service = sandbox.java(Incident.class, "snapshot")
                .jvm("-javaagent:" + Product.AGENT_JAR, "-XX:TieredStopAtLevel=1")
                .recordingItself()
                .env("RINGMARK_WHEN_FULL", "overwrite")
                .env("RINGMARK_METHOD", "Incident::query")
                .env("RINGMARK_TRIGGER", "*::query over 200ms")
                .start();
        service.awaitPause("done");
        awaitSnapshots(4);

        JsonNode listed = list(sandbox.output());

        assertThat(listed.findValuesAsText("reason")).containsExactlyInAnyOrder("trigger", "sibling", "api", "api");
        assertThat(listed)
                .filteredOn(snapshot -> !snapshot.get("trigger").isNull())
                .extracting(snapshot -> snapshot.get("event").asText() + snapshot.at("/span/id") + snapshot.get("time"))
                .hasSize(2)
                .allMatch(cause -> cause.startsWith("com.shop.Incident::query"))
                .satisfies(both -> assertThat(both.get(0)).isEqualTo(both.get(1)));
    }

    @Test
    void theCauseReachesARelay() throws Exception {
        RelayRig relays = new RelayRig(sandbox);
        relays.sending(
                        sandbox.java(OrderPages.class, 1),
                        relays.start().port(),
                        "--when-full=overwrite",
                        "--trigger=shop:page over 1ns")
                .run()
                .assertStatus(0);

        JsonNode first = list(sandbox.output()).get(0);

        assertThat(first.get("trigger").asText()).isEqualTo("shop:page over 1ns");
        assertThat(first.at("/span/operation").asText()).isEqualTo("/orders");
    }

    @Test
    void oneOfTheFirstReleaseHasATimeAndNoCauseAndChunksAreNoSnapshots() throws Exception {
        JsonNode listed = list(Product.CHECKOUT.resolve("tests/released/1.0.0/traces"));

        assertThat(listed).hasSize(1);
        assertThat(listed.at("/0/reason").isNull()).isTrue();
        assertThat(listed.at("/0/time").asText()).startsWith("2026-12-26T20:56:3");
    }

    private void awaitSnapshots(int count) {
        Patience.await(count + " snapshots")
                .ignoreExceptions()
                .until(() -> list(sandbox.output()).size() >= count);
    }

    private JsonNode list(Path directory) throws IOException {
        return json(sandbox.reader("snapshots", directory, "--format", "json"));
    }

    private static JsonNode json(Exit exit) throws IOException {
        return new ObjectMapper().readTree(exit.assertStatus(0).output());
    }
}
