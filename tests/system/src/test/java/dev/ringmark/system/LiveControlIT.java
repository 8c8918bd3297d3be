package dev.ringmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringmark.system.support.Child;
import dev.ringmark.system.support.Exit;
import dev.ringmark.system.support.FileTrees;
import dev.ringmark.system.support.Patience;
import dev.ringmark.system.support.Sandbox;
import dev.ringmark.system.support.SummaryLine;
import dev.ringmark.system.support.Tmpfs;
import dev.ringmark.system.support.Totals;
import dev.ringmark.system.support.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code ps}, {@code list} and {@code record} against services that are running already. */
class LiveControlIT {
    private static final long MIB = 1 << 20;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aRunningServiceIsSwitchedOnOffAndOnAgain() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        shop.instance();
        long idleBytes = FileTrees.bytes(sandbox.runDirectory());
        int n = 0;
        for (String signal : List.of("TERM", "HUP")) {
            shop.mark(-5, 0);
            Child record = record("--pid", shop.pid(), "-e", "shop:order");
            record.awaitMessage("recording shop (pid " + shop.pid() + ")");
            assertThat(shop.tell("mark " + n + " " + (n + 100))).isEqualTo("order");
            assertThat(residentRingBytes(shop)).isGreaterThan(30 * MIB);
            n += 100;

            record.signal(signal);

            assertThat(record.awaitExit().assertStatus(0).summary().events()).isEqualTo(100);
            assertThat(shop.enabled()).isEmpty();
            assertThat(residentRingBytes(shop)).isLessThan(MIB);
            Patience.await("an idle run directory")
                    .ignoreExceptions()
                    .until(() -> FileTrees.bytes(sandbox.runDirectory()) == idleBytes);
        }

        shop.exit().assertSilent();
        Trace trace = sandbox.read();
        assertThat(trace.totals()).isEqualTo(Totals.lossless(200));
        Trace.assertCountsUp(trace.events(), 0);
    }

    @Test
    void aKilledRecordLeavesNoServiceRecordingAndLosesNothing() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop");
        Child record = record("--pid", shop.pid());
        record.awaitMessage("recording shop");
        shop.mark(0, 1000);

        record.signal("KILL");

        shop.process().awaitMessage("the command that recorded this process is gone: 1000 events, 0 lost");
        assertThat(shop.enabled()).isEmpty();
        assertThat(Puppeteer.ps(sandbox).at("/instances/0/recordings").toString())
                .isEqualTo("[]");
        assertThat(FileTrees.bytes(sandbox.runDirectory())).isLessThan(MIB);
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(1000));
    }

    @Test
    void itEndsWhenItsTimeIsUpOrTheLastProcessHasDied() throws Exception {
        Puppeteer first = Puppeteer.start(sandbox, "first");
        Puppeteer second = Puppeteer.start(sandbox, "second");

        Exit timed = record("--pid", first.pid(), "--duration", "100ms").awaitExit();

        assertThat(timed.assertStatus(0).summary().events()).isZero();
        assertThat(timed.onlyMessage()).isEqualTo("ringmark: recording first (pid " + first.pid() + ")");

        Child record = record("--pid", first.pid() + "," + second.pid(), "-e", "shop:order,shop:odrer");
        record.awaitMessage("ringmark: no event matches 'shop:odrer'; nearest: shop:order, db:query, shop:checkout\n");
        record.awaitMessage("recording first");
        record.awaitMessage("recording second");
        first.mark(0, 10);
        first.exit().assertSilent();
        new DaemonRig(sandbox).awaitFinishedTraces(sandbox.output(), 2);
        second.mark(10, 30);
        second.kill();

        Exit exit = record.awaitExit().assertStatus(0);
        assertThat(exit.summaries()).extracting(SummaryLine::events).containsExactlyInAnyOrder(10L, 20L);
        assertThat(exit.messages()).endsWith("ringmark: the processes have ended");
        assertThat(sandbox.count()).isEqualTo(Totals.lossless(30));
        assertThat(FileTrees.leftovers(sandbox.runDirectory())).isEmpty();
    }

    @Test
    void aProcessThatWasAskedForAndNeverAnsweredIsAFailure() throws Exception {
        Puppeteer awake = Puppeteer.start(sandbox, "awake");
        Puppeteer suspended = Puppeteer.start(sandbox, "suspended");
        suspended.instance();
        suspended.process().suspend();

        Exit exit = record("--pid", awake.pid(), "--pid", suspended.pid(), "--duration", "100ms")
                .awaitExit();
        suspended.process().signal("CONT");

        assertThat(exit.assertStatus(1).summaries()).hasSize(1);
        assertThat(exit.messages()).anyMatch(line -> line.contains("suspended (pid " + suspended.pid() + ") did not"));
        assertThat(suspended.enabled()).isEmpty();
    }

    @Test
    void aDurationEndsTheRecordingOfALaunchedProgramButNotTheProgram() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop", command -> command.recorded("--duration", "100ms"));

        shop.process().awaitMessage("0 events, 0 lost");

        assertThat(shop.tell("mark 0 10")).isEmpty();
        assertThat(shop.exit().assertClean().summary().events()).isZero();
    }

    @Test
    void servicesAreSelectedByNameAndLabelAlsoWhenTheyStartLater() throws Exception {
        Puppeteer wanted = labelled("shop-1", "zone=a,tier=web");
        Puppeteer otherZone = labelled("shop-2", "zone=b,tier=web");
        Puppeteer otherName = labelled("billing", "zone=a,tier=web");
        Child record = record("--service", "shop-*", "--label", "zone = a", "--label", "tier=w*");
        record.awaitMessage("recording shop-1");
        Puppeteer later = labelled("shop-3", "tier=web,zone=a");

        wanted.mark(0, 3);
        later.mark(3, 5);
        assertThat(otherZone.tell("mark 100 110")).isEmpty();
        assertThat(otherName.tell("mark 100 110")).isEmpty();
        String table = sandbox.tool("ps").run().assertSilent().output();
        JsonNode json = Puppeteer.ps(sandbox).at("/instances/1");
        record.signal("TERM");

        assertThat(record.awaitExit().assertStatus(0).summaries()).hasSize(2);
        assertThat(sandbox.read().column("n")).containsExactly(0L, 1L, 2L, 3L, 4L);
        String id = wanted.instance().getFileName().toString();
        assertThat(table.lines())
                .anyMatch(line -> line.matches("PID +SERVICE +LABELS +INSTANCE +UPTIME +UID +JDK +MAIN +RECORDINGS"))
                .anyMatch(line -> line.matches(
                        wanted.pid() + " +shop-1 +zone=a,tier=web +" + id.substring(0, 8) + " +\\w+s .*Puppet +record"))
                .anyMatch(line -> line.matches(otherName.pid() + " +billing .* -"));
        assertThat(json.get("pid").longValue()).isEqualTo(wanted.pid());
        assertThat(json.get("instance").textValue()).isEqualTo(id);
        assertThat(json.at("/labels/tier").textValue()).isEqualTo("web");
        assertThat(json.at("/recordings/0/output").textValue())
                .isEqualTo(sandbox.output().toString());
    }

    @Test
    void aWrongFilterOrProcessIsRefusedAndChangesNothing() throws Exception {
        Puppeteer shop = Puppeteer.start(sandbox, "shop", command -> command.inScript("\"$@\"; :"));
        String id = shop.instance().getFileName().toString().substring(0, 8);

        Child malformed = record("--pid", id, "--filter", "n > 1 &&");
        Child mistyped = record("--pid", id, "--filter", "n > 1 && n == \"one\"");
        Child script = record("--pid", shop.pid());
        Child nobody = record("--pid", 9_999_999);

        assertThat(malformed.awaitExit().assertStatus(2).onlyMessage()).contains("--filter: ", "position 9");
        assertThat(mistyped.awaitExit().assertStatus(2).onlyMessage()).contains("position 10");
        assertThat(script.awaitExit().assertStatus(1).onlyMessage()).contains("it has started shop (pid ");
        assertThat(nobody.awaitExit().assertStatus(1).onlyMessage()).contains("process 9999999", "ringmark ps");
        assertThat(sandbox.output()).doesNotExist();
        assertThat(sandbox.runDirectory().resolve("requests")).isEmptyDirectory();
    }

    @Test
    void ringsLargerThanTheRoomAreRefusedByTheCommandOrElseByTheService() throws Exception {
        Tmpfs memory = Tmpfs.mount(sandbox, "size=4m");
        Path run = memory.resolve("run");
        Puppeteer shop = Puppeteer.start(sandbox, "shop", command -> command.env("RINGMARK_DIR", run));

        Exit tooLarge = sandbox.tool("record", "--pid", shop.pid())
                .env("RINGMARK_DIR", run)
                .run();
        assertThat(tooLarge.assertStatus(1).onlyMessage()).containsPattern("32(\\.\\d)? MiB needed, .* free");

        shop.process().suspend();
        Child record = sandbox.tool("record", "--pid", shop.pid(), "--buffer-size", "2m")
                .env("RINGMARK_DIR", run)
                .start();
        Patience.await("the request")
                .ignoreExceptions()
                .until(() -> FileTrees.files(run.resolve("requests")).size() == 2);
        Files.write(memory.resolve("ballast"), new byte[3 << 20]);
        shop.process().signal("CONT");

        assertThat(record.awaitExit().assertStatus(1).messages())
                .anyMatch(line -> line.matches(".* shop \\(pid \\d+\\) refuses: .* MiB needed, .*"))
                .endsWith("ringmark: nothing was recorded");
        assertThat(shop.enabled()).isEmpty();
    }

    @Test
    void listShowsWhatProcessesHaveDefinedAndNamesBothSidesOfAConflict() throws Exception {
        Puppeteer older = Puppeteer.start(sandbox, "older");
        Puppeteer newer = Puppeteer.start(sandbox, "newer");
        older.tell("define shop:refund id %d");
        newer.tell("define shop:refund reason %s");

        String one = sandbox.tool("list", older.pid()).run().assertSilent().output();
        Exit both = sandbox.tool("list", "--check", older.pid(), newer.pid()).run();

        assertThat(one)
                .contains("shop:order  marker", "n %ld", "Puppet$Checkout", "StringBuilder cart", "pid " + older.pid())
                .endsWith("4 events\n");
        assertThat(both.assertStatus(1).output())
                .contains("Conflict: shop:refund")
                .containsPattern("id.* pid " + older.pid() + "\n")
                .containsPattern("reason.* pid " + newer.pid() + "\n");
    }

    private Puppeteer labelled(String service, String labels) throws IOException {
        return Puppeteer.start(sandbox, service, command -> command.env("RINGMARK_LABELS", labels));
    }

    private Child record(Object... options) throws IOException {
        return sandbox.tool(Stream.concat(Stream.of("record", "-o", sandbox.output()), Stream.of(options))
                        .toArray())
                .start();
    }

    /** Deleted files count too, since a mapping keeps their pages. */
    private static long residentRingBytes(Puppeteer service) throws IOException {
        Matcher mapping = Pattern.compile("/rings( \\(deleted\\))?\n(?:.*\n)*?Rss: +(\\d+) kB")
                .matcher(Files.readString(Path.of("/proc/" + service.pid() + "/smaps")));
        return mapping.results()
                .mapToLong(found -> Long.parseLong(found.group(2)) << 10)
                .sum();
    }
}
