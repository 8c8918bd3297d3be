package dev.ringmark.analysis.report;

import static dev.ringmark.analysis.report.Browser.eventually;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringmark.analysis.Requests;
import dev.ringmark.analysis.Routes;
import dev.ringmark.analysis.explain.Incident;
import dev.ringmark.format.EventType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput.ScrollOrigin;

class PageTest {
    private static final String SLOW_QUERY =
            "22:14:00.002000001|5.000007 ms|db:query|worker|failed: \"timeout\" table=\"orders\"";
    private static final String QUICK_QUERY = "22:14:00.009000000|1.000 us|db:query|main|table=\"stock\"";
    private static final String ORDER = "22:14:00.003000000||shop:order|worker|id=9007199254740993 symbol=\"ACME Inc\"";

    private static Browser browser;

    @TempDir
    Path root;

    @BeforeEach
    void startOnce() {
        browser = browser == null ? new Browser() : browser;
    }

    @AfterEach
    void nothingWentWrong() {
        if (browser != null) {
            assertThat(browser.console()).isEmpty();
        }
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void aClickOnASlowSpanShowsItOnTheTimeLineWithExactTimes() throws Exception {
        open(shop());
        assertThat(browser.text("#notices")).isEmpty();
        assertThat(browser.rows("slowest")).containsExactly(SLOW_QUERY, QUICK_QUERY);

        browser.find("#slowest .body .row").click();

        assertThat(browser.text("#details"))
                .contains("2023-11-14T22:14:00.002000001Z", "2023-11-14T22:14:00.007000008Z", "worker in shop[42]");
        assertThat(browser.text("#window")).isEqualTo("22:14:00.001000000 to 22:14:00.008000009 (7 ms)");
        assertThat(browser.run("""
                const y = page.tracks.topOf(page.view.row) + 2;
                const pixel = page.tracks.surface.context.getImageData(page.view.x(5e6), y, 1, 1).data;
                return pixel.slice(0, 3).reduce((hex, part) => hex + part.toString(16), "#")""")).isEqualTo(browser.run("return PALETTE[0]"));

        browser.press(Keys.ARROW_DOWN);
        assertThat(browser.text("#details")).contains("\"stock\"");
    }

    @Test
    void aSlowSpanIsExplainedAndItsWaitIsOnItsThreadAtItsTrueTime() throws Exception {
        open(Incident.write(root.resolve("incident")));
        assertThat(browser.rows("slowest")).noneMatch(row -> row.contains("jvm:"));

        browser.find("#slowest .body .row").click();
        assertThat(browser.text("#details")).contains("99 ms (90%) in jvm:monitor_enter Ledger, held by auditor");
        browser.find("#details .actions button:nth-child(4)").click();

        assertThat(browser.text("#why details[open]"))
                .contains("took 110 ms", "path /<b>slow</b>", "auditor was in audit");
        assertThat(search("monitor_enter Page.get"))
                .singleElement()
                .asString()
                .startsWith("22:14:00.102000000|99.000000 ms|jvm:monitor_enter|second|");
        assertThat(search("gc_pause")).singleElement().asString().contains("|JVM|");
    }

    @Test
    void aSpanIsShownAndFoundWithItsResult() throws Exception {
        open(Requests.write(root.resolve("requests")));

        assertThat(browser.rows("slowest"))
                .map(row -> row.substring(row.lastIndexOf('|') + 1))
                .containsExactlyInAnyOrder(
                        "path=\"/a\" size=10 status=200 route=\"/{x}\"",
                        "failed: \"boom\" path=\"/b\" size=20 status=500 route=\"/{x}\"",
                        "path=\"/c\" size=30 status=null route=null",
                        "rows=99 rows_2=0x1f in=7 ms",
                        "status=500 route=\"/lost\"",
                        "to disk wrote=512 bytes");
        browser.find("#slowest .body .row").click();
        assertThat(browser.text("#details"))
                .contains("status %ld route %s", "\"/{x}\"")
                .doesNotContain("Only its result");
        assertThat(search("status=500")).hasSize(2);
        browser.run("page.view.select(page.view.model.rows.span.indexOf('0000000000000006'))");
        eventually(() -> assertThat(browser.text("#details")).contains("Only its result is known", "\"/lost\""));
    }

    @Test
    void theFlameChartSumsTimeByCallPath() throws Exception {
        open(Incident.write(root.resolve("incident")));

        browser.press("6");
        eventually(() -> assertThat(browser.text("#flame-caption")).startsWith("All spans"));
        browser.press(Keys.ARROW_DOWN);
        assertThat(browser.text("#flame-caption")).contains("request", "261 ms", "32 calls");
        browser.press(Keys.ARROW_DOWN);
        assertThat(browser.text("#flame-caption")).contains("pay", "105 ms", "own time 102 ms");
        browser.press(Keys.ARROW_RIGHT);
        assertThat(browser.text("#flame-caption")).contains("query", "30 ms", "30 calls");
    }

    @Test
    void latenciesCallPathsAndBarsGoByOperation() throws Exception {
        open(Routes.write(root.resolve("routes")));

        browser.press("2");
        assertThat(browser.rows("latency"))
                .contains("GET /a (http:server)|2|40 ns|100 ns|100 ns|100 ns|100 ns|140 ns|1|0")
                .anyMatch(row -> row.startsWith("POST (http:server)|0|") && row.endsWith("|1"));
        assertThat(browser.run("""
                const written = [];
                page.tracks.surface.text = (text) => written.push(text);
                page.tracks.draw();
                return written.some((text) => text.startsWith("GET /b"))""")).isEqualTo(true);
        browser.press("6");
        eventually(() -> assertThat(browser.text("#flame-caption")).startsWith("All spans"));
        browser.press(Keys.ARROW_DOWN);
        browser.press(Keys.ARROW_RIGHT);
        browser.press(Keys.ARROW_RIGHT);
        assertThat(browser.text("#flame-caption")).contains("GET /a (http:server)", "2 calls");
        browser.find("#flame-list").click();
        assertThat(browser.rows("events")).hasSize(2).allMatch(row -> row.endsWith("route=\"/a\""));
    }

    @Test
    void theMouseAndTheKeysZoomPanAndSelect() throws Exception {
        open(shop());
        double all = browser.number("page.view.length");

        pointAt(3_000_000, 1).click().perform();
        assertThat(browser.text("#details")).contains("db:query", "5.000007 ms");
        browser.press(".");
        assertThat(browser.text("#details")).contains("shop:order", "9007199254740993");

        browser.press("ww");
        assertThat(browser.number("page.view.length")).isCloseTo(all / 2.25, within(1.0));
        assertThat(browser.number("page.view.time(page.view.pointerX)")).isCloseTo(3e6, within(2e4));
        double from = browser.number("page.view.from");
        browser.act().clickAndHold().moveByOffset(-100, 0).release().perform();
        assertThat(browser.number("page.view.x(" + from + ")")).isCloseTo(100, within(1.0));

        browser.press("0");
        browser.act()
                .scrollFromOrigin(ScrollOrigin.fromElement(browser.find("#ruler")), 0, -100)
                .perform();
        eventually(() -> assertThat(browser.number("page.view.length")).isLessThan(0.9 * all));

        browser.press("0");
        browser.act().keyDown(Keys.SHIFT).perform();
        pointAt(4_100_000, 1).clickAndHold().perform();
        pointAt(5_100_000, 1).release().keyUp(Keys.SHIFT).sendKeys("fc").perform();
        assertThat(browser.number("page.view.length")).isCloseTo(1.4e6, within(3e4));
        assertThat(browser.text("#toast"))
                .containsPattern("--from 2023-11-14T22:14:00.004\\d{6}Z --to \\S+00.005\\d{6}Z");
    }

    @Test
    void theSearchFindsWordsDurationsAndWhatIsInsideASpan() throws Exception {
        open(shop());

        assertThat(search("\"symbol=acme inc\"")).containsExactly(ORDER);
        assertThat(search("query -TIMEOUT -is:open")).containsExactly(QUICK_QUERY);
        assertThat(search("dur>1us")).containsExactly(SLOW_QUERY);
        assertThat(search("dur<=1us name:db:query")).containsExactly(QUICK_QUERY);
        assertThat(search("inside:0000000000000001")).containsExactly(SLOW_QUERY, ORDER);
        assertThat(search("is:open")).singleElement().asString().contains("never ended", "locks");
        assertThat(search("name:db")).isEmpty();
    }

    @Test
    void theTabsShowLatenciesRatesAndLosses() throws Exception {
        open(shop());

        browser.press("3");
        assertThat(browser.rows("names")).first().asString().startsWith("db:query|5|71.4%|500/s|");
        browser.press("5");
        assertThat(browser.rows("losses"))
                .containsExactly("22:14:00.000000000|22:14:00.008000000|17 events lost (rings_full)|shop[42]");
        browser.press("2");
        assertThat(browser.rows("latency")).containsExactly("db:query|2|1 us|5 ms|5 ms|5 ms|5 ms|5 ms|1|1");

        int toLastBar = (int) (browser.find("#histogram").getSize().getWidth() * 0.46) - 18;
        browser.act()
                .moveToElement(browser.find("#histogram"), toLastBar, 0)
                .click()
                .perform();
        assertThat(browser.rows("events")).containsExactly(SLOW_QUERY);
    }

    @Test
    void itFollowsTheSystemsThemeUntilToldOtherwise() throws Exception {
        String brightness = "page.ruler.context.getImageData(1, 1, 1, 1).data[0]";
        browser.preferColorScheme("dark");
        open(shop());
        assertThat(browser.number(brightness)).isLessThan(60);

        browser.press("t");
        assertThat(browser.number(brightness)).isGreaterThan(200);
    }

    @Test
    void tracedTextStaysTextAndNothingIsRequested() throws Exception {
        String markup = "</script></title><img src=x>{{script}}$1<!--";
        TimedTrace trace = new TimedTrace(root.resolve("<b>trace"), markup);
        EventType type = trace.define("text", "<i>text %s");
        trace.on(1, markup).begin(type, 1, markup + "\u202E\n").at(5).end(type, 1, 5, markup);
        Files.write(trace.finish().resolve("ring-000"), new byte[5], APPEND);
        Path page = TimedTrace.report(root.resolve("<b>trace"), markup, Limits.DEFAULT);

        browser.open(page);
        browser.find("#slowest .body .row").click();
        browser.find("#damaged summary").click();

        assertThat(browser.text("h1")).isEqualTo("Ringmark " + markup);
        assertThat(browser.text("#damaged")).contains("Damaged trace.", "1 place", "<b>trace/ring-000 at offset");
        assertThat(browser.text("#details")).contains(markup + "\\u202e\\n", markup + " in " + markup, "<i>text");
        assertThat(browser.number("document.querySelectorAll('img, i, li b').length"))
                .isZero();
        assertThat(browser.requests())
                .filteredOn(url -> !url.startsWith("data:"))
                .singleElement()
                .asString()
                .endsWith("trace.html");

        assertThat(browser.run("return fetch('data:,').then(() => 'fetched', () => 'refused')"))
                .isEqualTo("refused");
        assertThat(browser.console()).anyMatch(line -> line.contains("Content Security Policy"));
    }

    @Test
    void anAggregatedPageSaysSoAndStillShowsTheSlowestSpanWhole() throws Exception {
        browser.open(TimedTrace.report(Traces.busy(root.resolve("busy")), "busy", Traces.TIGHT));
        browser.find("#slowest .body .row").click();
        browser.find("#aggregated summary").click();

        assertThat(browser.text("#aggregated"))
                .contains(
                        "of 40,024 instants and spans", "Every span longer than", "The first 20 threads", "are joined");
        assertThat(browser.number("page.view.model.events.total")).isEqualTo(60_025);
        assertThat(browser.text("#details")).contains("15.000000 ms", "Everything that its thread did");
        assertThat(browser.number("page.tracks.topOf(page.view.row) - page.tracks.scroller.scrollTop"))
                .isBetween(0.0, browser.number("page.tracks.surface.height"));
        assertThat(browser.run("return page.tracks.lanes.of(page.view.row).thread.label"))
                .isEqualTo("stalled");
        assertThat(search("inside:ffffffffffffffff is:instant")).hasSize(3);
    }

    @Test
    void anotherTracersEventsKeepTheirValuesAndTimes() throws Exception {
        open(Traces.foreign(root.resolve("foreign")));
        browser.press("..f");

        String rest = "||irq|CPU 3|address=0xab large=18446744073709551615 point={x=1, pair=[2, 3]} state=ON prio=20";
        assertThat(browser.rows("events"))
                .containsExactly("1970-01-01T00:00:00.000000001Z" + rest, "1971-02-05T00:00:00.000000002Z" + rest);
        assertThat(browser.text("#totals .lost dd")).isEqualTo("2 packets");
        browser.press("5");
        assertThat(browser.rows("losses")).singleElement().asString().contains("|2 packets lost (");
    }

    @Test
    void anEmptyTraceSaysSoAndTakesEveryKey() throws Exception {
        open(new TimedTrace(root.resolve("empty"), "shop").finish());
        browser.press("wsadf0,.c12345");

        assertThat(browser.text("#notices")).startsWith("No events.");
        assertThat(browser.text("#losses")).contains("no lost or skipped events");
    }

    @Test
    void theBrowserUnderstandsEveryDeclarationOfTheStyles() throws Exception {
        open(shop());
        List<String> declarations = PageTemplate.STYLES.stream()
                .flatMap(name -> Pattern.compile("([\\w-]+: [^;{}]+);")
                        .matcher(PageTemplate.resource(name))
                        .results())
                .map(match -> match.group(1))
                .toList();

        assertThat(declarations).hasSizeGreaterThan(100);
        assertThat(browser.run("return arguments[0].filter((each) => !CSS.supports(each))", declarations))
                .isEqualTo(List.of());
    }

    private Path shop() throws Exception {
        TimedTrace trace = new TimedTrace(root.resolve("shop"), "shop");
        EventType query = trace.define("db:query", "table %s");
        EventType order = trace.define("shop:order", "id %ld symbol %s");
        trace.at(0).mark(order, 1L, "first");
        trace.at(2_000_001).on(2, "worker").begin(query, 1, "orders");
        trace.at(3_000_000).mark(order, (1L << 53) + 1, "ACME Inc");
        trace.at(7_000_008).end(query, 1, 5_000_007, "timeout");
        trace.at(8_000_000).lose(17);
        trace.at(9_000_000).on(1, "main").begin(query, 2, "stock");
        trace.at(9_001_000).end(query, 2, 1000, null);
        trace.at(10_000_000).begin(query, 3, "locks");
        return trace.finish();
    }

    private static void open(Path trace) throws Exception {
        browser.open(TimedTrace.report(trace, "trace", Limits.DEFAULT));
    }

    /** Moves to a time, at the height of a row. */
    private static Actions pointAt(long timeNs, int row) {
        double x = browser.number("page.view.x(" + timeNs + ")");
        double y = browser.number("byId('tracks').getBoundingClientRect().top + page.tracks.topOf(" + row + ") + 8");
        return browser.act().moveToLocation((int) x, (int) y);
    }

    private static List<String> search(String query) {
        browser.press("/" + query + Keys.ENTER);
        return browser.rows("events");
    }
}
