package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Product;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.Slow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tutorial: finds two planted faults in an unmodified Tomcat with H2, under load, from the trace alone. */
@Slow
class BookshopIT {
    private static final Pattern QUERY =
            Pattern.compile(" in SELECT COUNT\\(\\*\\) FROM book a, book b.*\\(jdbc:query\\)");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theSlowQueryAndTheHeldLockAreFoundAndTheAgentLeaves() throws Exception {
        Path jar = Product.CHECKOUT.resolve("examples/bookshop/target/bookshop.jar");
        Child shop = sandbox.command(Product.java(), "-Djava.io.tmpdir=" + sandbox.directory(), "-jar", jar, 600)
                .start();
        shop.awaitOutput("serves port");
        List<String> tutorial = Manual.commands("docs/tutorial.md").stream()
                .filter(command -> command.startsWith("./ringmark "))
                .toList();
        Child record = typed(
                        tutorial.get(0).replace("$!", Long.toString(shop.pid())).replace("10s", "10m"))
                .start();
        record.awaitMessage("ringmark: recording ");
        Patience.await("both faults")
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> searchesSlowInTheirQuery().size() > 1 && heldUp() != null);
        Exit recorded = Unmarked.detach(record);
        Patience.await("the agent's threads to end")
                .until(() -> !AttachIT.threadsOf(shop.pid()).contains("ringmark"));

        assertThat(searchesSlowInTheirQuery())
                .as("of %s", explain("search").findValuesAsText("cause"))
                .isNotEmpty()
                .allMatch(search -> search.get("calls").toString().contains("FROM book a, book b"));
        assertThat(recorded.output()).contains("GET /search (http:server)", "1. GET /", "Cause: ");
        JsonNode wait = heldUp();
        assertThat(wait.get("subject").textValue()).endsWith(".Ledger");
        assertThat(wait.at("/stack/0").textValue()).contains("Ledger.charge");
        assertThat(wait.at("/owner/wait/stack").toString()).contains("Ledger.audit:");
        assertThat(recorded.summary().lost()).isZero();
        assertThat(sandbox.count().events()).isEqualTo(recorded.summary().events());

        // Its customers check every answer, and end it at the first that is wrong.
        shop.signal("TERM");
        assertThat(shop.awaitExit().assertStatus(143).errors()).allMatch(line -> line.startsWith("WARNING: "));
        for (String command : tutorial.subList(1, tutorial.size())) {
            assertThat(typed(command).run().assertStatus(0).output())
                    .as(command)
                    .isNotEmpty();
        }
    }

    private Command typed(String command) {
        return sandbox.tool().inScript("exec \"$@\"" + command.substring("./ringmark".length()));
    }

    /** A wait of an order for the auditor, or null. */
    private JsonNode heldUp() throws Exception {
        return explain("order")
                .valueStream()
                .flatMap(order -> order.get("delays").valueStream())
                .filter(delay -> delay.at("/owner/thread").asText().equals("auditor")
                        && delay.at("/owner/wait").isObject())
                .findFirst()
                .orElse(null);
    }

    /** On a busy machine, a pause of the JVM's may rightly be the cause of some. */
    private List<JsonNode> searchesSlowInTheirQuery() throws Exception {
        return explain("search")
                .valueStream()
                .filter(search -> QUERY.matcher(search.get("cause").textValue()).find())
                .toList();
    }

    private JsonNode explain(String page) throws Exception {
        Exit exit = sandbox.reader(
                "explain", sandbox.output(), "--filter", "route == \"/" + page + "\"", "--format", "json");
        return new ObjectMapper().readTree(exit.output()).path("slowest");
    }
}
