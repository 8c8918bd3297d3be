package dev.ringmark.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.shop.OrderPages;
import dev.ringmark.system.support.Command;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The {@code diff} command on real recordings. Its planted change is a thousandfold, so no load on the machine hides it. */
class DiffIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void itsStatusTellsASlowerServiceFromEveryOtherOutcome() throws Exception {
        Path before = record("before", sandbox.java(OrderPages.class, 0));
        Path after = record("after", sandbox.java(OrderPages.class, 10));

        Exit over =
                diff(before, after, "--fail-over", "20%", "--format", "json").assertStatus(1);
        assertThat(over.onlyMessage()).contains("/orders (shop:page) is over the limit of 20%");
        JsonNode operations = new ObjectMapper().readTree(over.output()).get("operations");
        assertThat(operations.findValuesAsText("verdict")).containsExactly("slower", "new");
        assertThat(operations.at("/0/over_limit").asBoolean()).isTrue();
        assertThat(operations.at("/0/before/count").asLong()).isEqualTo(60);
        assertThat(operations.at("/0/parts/0/operation").asText()).isEqualTo("items");
        assertThat(operations.at("/0/parts/0/by").asText()).isEqualTo("count");
        assertThat(operations.at("/0/parts/0/after/count").asDouble()).isEqualTo(10);

        assertThat(diff(before, after, "-e", "shop:*").assertStatus(0).output())
                .as("a selection picks operations, and not what explains them")
                .contains("Operations  1 slower\n", "calls of items (db:query), by count: 0 → 10");
        assertThat(diff(after, before, "--fail-over=20").assertStatus(0).output())
                .contains("1 faster, 1 vanished");
        diff(before, after, "--fail-over", "999999999%").assertStatus(0);
        diff(after, after, "--fail-over", "0%").assertStatus(0);

        assertThat(diff(before, after, "--fail-over", "0.2").assertStatus(2).onlyMessage())
                .contains("write one such as 20%");
        assertThat(diff(before, after, "--by", "rout").assertStatus(2).onlyMessage())
                .contains("route");
        assertThat(diff(before, after, after).assertStatus(2).onlyMessage()).contains("two directories");
        assertThat(diff(before, after.resolve("absent")).assertStatus(4).onlyMessage())
                .contains("does not exist");
        assertThat(diff(before, after, "--filter", "route == \"/other\"")
                        .assertStatus(4)
                        .messages())
                .anyMatch(message -> message.contains("no selected span ended in " + before));
    }

    @Test
    void aReportIsWrittenBesideTheComparisonAndReplacesOnlyAPage() throws Exception {
        Path before = record("before", sandbox.java(OrderPages.class, 0));
        Path after = record("after", sandbox.java(OrderPages.class, 1));
        Path page = Files.writeString(sandbox.directory().resolve("diff.html"), "an older page");
        Path notes = Files.writeString(sandbox.directory().resolve("notes.txt"), "mine");

        Exit written = diff(before, after, "--report", page, "--fail-over", "20%");

        assertThat(written.assertStatus(1).messages()).contains("ringmark: wrote " + page);
        assertThat(written.output()).isEqualTo(diff(before, after).output());
        assertThat(page).content(UTF_8).contains("before → after", "60 spans in ", "120 spans in ");
        assertThat(diff(before, after, "--report", notes).assertStatus(4).onlyMessage())
                .contains("is not an HTML file");
        assertThat(notes).hasContent("mine");
        assertThat(diff(before, after, "--report", "-").assertStatus(2).onlyMessage())
                .contains("--report takes a file");
    }

    @Test
    void differentThresholdsAreNotComparedAndPassNoLimit() throws Exception {
        Path before = record("before", sandbox.java(OrderPages.class, 0));
        Path after = record("after", sandbox.java(OrderPages.class, 1).env("RINGMARK_THRESHOLD", "1us"));

        Exit exit = diff(before, after, "--fail-over", "20%").assertStatus(4);

        assertThat(exit.output()).contains("shop:page is not compared, since its threshold was none before and 1 us");
    }

    private Path record(String name, Command service) throws Exception {
        Path output = sandbox.directory().resolve(name);
        service.env("RINGMARK_OUTPUT", output).run().assertStatus(0);
        return output;
    }

    private Exit diff(Object... arguments) throws Exception {
        Object[] words = new Object[arguments.length + 1];
        words[0] = "diff";
        System.arraycopy(arguments, 0, words, 1, arguments.length);
        return sandbox.reader(words);
    }
}
