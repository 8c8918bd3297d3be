package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Needs;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Totals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Process ids that repeat, files that are stale, and instances and requests of other releases. */
class ServiceIdentityIT {
    private static final String[] OWN_PIDS = {"unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc"};

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void twoServicesWithProcessIdOneStayApartAndADeadOneIsNotTakenForAlive() throws Exception {
        Needs.program("unshare");
        Exit probe = sandbox.command("true").under(OWN_PIDS).run();
        assumeTrue(probe.status() == 0, "cannot make a process-id namespace: " + probe.errors());
        sandbox.tool("start", "box", "-o", "box", "--when-full", "overwrite", "--buffer-size", "1m")
                .run()
                .assertStatus(0);
        Puppeteer left = Puppeteer.start(sandbox, "left", command -> command.under(OWN_PIDS));
        Puppeteer right = Puppeteer.start(sandbox, "right", command -> command.under(OWN_PIDS));
        String leftId = left.instance().getFileName().toString().substring(0, 8);
        String rightId = right.instance().getFileName().toString().substring(0, 8);

        Exit ambiguous = sandbox.tool("record", "--pid", 1).run();
        assertThat(ambiguous.assertStatus(1).onlyMessage()).contains(leftId + " (left", rightId + " (right");

        Child record =
                sandbox.tool("record", "-o", sandbox.output(), "--pid", leftId).start();
        record.awaitMessage("recording left (pid 1)");
        left.mark(0, 10);
        right.mark(100, 105);
        left.kill();
        assertThat(record.awaitExit().assertStatus(0).summary().events()).isEqualTo(10);

        Exit ps = sandbox.tool("ps").run().assertStatus(0);
        assertThat(ps.output()).contains(rightId, "box (flight recorder)").doesNotContain(leftId);
        assertThat(ps.onlyMessage()).contains("1 dead process has left rings", "ringmark recover");
        Exit snapshot = sandbox.tool("snapshot", "--pid", 1, "-o", "now").run().assertClean();
        assertThat(snapshot.summary().events()).isEqualTo(5);

        right.mark(105, 107);
        assertThat(sandbox.tool("stop", "box").run().assertClean().summaries())
                .extracting(SummaryLine::events)
                .containsExactlyInAnyOrder(10L, 7L);
        assertThat(sandbox.count(sandbox.directory().resolve("box"))).isEqualTo(Totals.lossless(17));
        assertThat(Puppeteer.ps(sandbox).get("dead_with_rings").intValue()).isZero();
    }

    @Test
    void anInstanceOfAnotherLayoutIsShownWithBothVersions() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        Path instance = shop.instance();
        Path info = instance.resolve("info");
        Files.writeString(info, Files.readString(info).replace("layout=1\n", "layout=77\n"));

        String table = sandbox.tool("ps").run().assertSilent().output();
        JsonNode json = Puppeteer.ps(sandbox);
        Exit list = sandbox.tool("list", instance.getFileName()).run();

        for (String said : List.of(
                table,
                json.at("/unreadable/0/reason").textValue(),
                list.assertStatus(1).onlyMessage())) {
            assertThat(said).containsPattern("\\b77\\b.*\\b1\\b");
        }
        assertThat(json.get("instances")).isEmpty();
    }

    @Test
    void aRequestWithAnUnknownKeyIsNotFollowedButKeepsItsNameAndCanBeStopped() throws Exception {
        sandbox.tool("start", "box", "-o", sandbox.output(), "--when-full", "overwrite")
                .run()
                .assertStatus(0);
        Path request =
                FileTrees.files(sandbox.runDirectory().resolve("requests")).get(0);
        Files.writeString(request, "redact=n\n" + Files.readString(request));

        Puppeteer shop = Puppeteer.start(sandbox, "shop");

        assertThat(shop.tell("mark 0 10")).isEmpty();
        assertThat(shop.instance().resolve("refused-" + request.getFileName()))
                .content()
                .contains("does not know \"redact\"");
        assertThat(sandbox.tool("enable", "box", "db:*").run().assertStatus(1).onlyMessage())
                .containsPattern("Ringmark \\S+ cannot follow the request box-\\w+ of Ringmark \\S+: .*redact");
        assertThat(sandbox.tool("start", "box").run().assertStatus(1).onlyMessage())
                .contains("already");
        sandbox.tool("stop", "box").run().assertStatus(0);
        assertThat(request).doesNotExist();
        assertThat(sandbox.output()).isEmptyDirectory();
    }
}
