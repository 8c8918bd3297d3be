package dev.ringmark.analysis.report;

import static dev.ringmark.analysis.report.Browser.eventually;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringmark.analysis.Requests;
import dev.ringmark.analysis.Routes;
import dev.ringmark.analysis.diff.Comparer;
import dev.ringmark.analysis.diff.Comparison;
import dev.ringmark.analysis.diff.SideTally;
import dev.ringmark.analysis.explain.Explainer;
import dev.ringmark.analysis.explain.Incident;
import dev.ringmark.analysis.samples.SampledTrace;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.format.EventType;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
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
        browser = browser == null ? start() : browser;
    }

    Browser start() {
        return Browser.chromium();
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
            browser = null;
        }
    }

    @Test
    void itOpensOnOperationsLatencyAndTheSlowestWithTheirCauses() throws Exception {
        open(Incident.write(root.resolve("incident")));

        assertThat(browser.rows("operations")).first().asString().startsWith("request|32|35.6/s|1|");
        assertThat(browser.text("#ranking-list li"))
                .containsSubsequence(
                        "1", "110 ms", "typically 2 ms", "request", "in jvm:monitor_enter Ledger, held by auditor");
        assertThat(browser.run("""
                return ["#operations .body .row", "#scatter", "#ranking-list li"]
                    .map((part) => document.querySelector(part).getBoundingClientRect())
                    .every((box) => box.height > 0 && box.bottom <= 720 && box.right <= 1280)""")).isEqualTo(true);

        String point =
                "const { scatter } = page.screens.overview, { ends, durations } = scatter.model, row = scatter.ranked[1], box = byId('scatter').getBoundingClientRect();";
        int x = ((Number) browser.run(point + "return box.left + scatter.x(ends[row])")).intValue();
        int y = ((Number) browser.run(point + "return box.top + scatter.y(durations[row])")).intValue();
        browser.act().moveToLocation(x, y).click().perform();
        assertThat(browser.text("#request-head")).contains("audit took 101 ms");
    }

    @Test
    void aRequestHasItsWaitsAtTheirTrueTimeBesideATypicalOne() throws Exception {
        open(Incident.write(root.resolve("incident")));
        browser.find("#ranking-list button").click();

        assertThat(browser.text("#request-head")).contains("request took 110 ms", "99 ms (90%) in jvm:monitor_enter");
        assertThat(browser.rows("request-table"))
                .containsExactly(
                        "request failed: \"late\" path=\"/<b>slow</b>\\x1b\"|second|110 ms|",
                        "  pay|second|105 ms|",
                        "    jvm:monitor_enter Ledger|second|99 ms|",
                        "    query sql=\"update\"|second|3 ms|",
                        "  jvm:safepoint G1Collect|JVM|6 ms|",
                        "  jvm:gc_pause G1New|JVM|4 ms|");
        assertThat(browser.rows("typical-table"))
                .containsExactly("request path=\"/quick\"|2 ms|", "  query sql=\"select 1\"|1 ms|");
        assertThat(browser.text("#why")).contains("auditor was in audit");
        assertThat(search("monitor_enter Page.get"))
                .singleElement()
                .asString()
                .startsWith("22:14:00.102000000|99.000000 ms|jvm:monitor_enter|second|…Page.get:3… ");
    }

    @Test
    void aRequestHasItsTaskWithQueueTimeStatesAndSamples() throws Exception {
        open(SampledTrace.shop(root.resolve("shop")));
        browser.find("#ranking-list button").click();

        assertThat(browser.rows("request-table"))
                .containsExactly(
                        "/a (web:server)|t1|90 ms|",
                        "  in the queue of jobs||8 ms|",
                        "  jobs (executor:task)|t2|79 ms|");
        browser.find("#request-table .body .row:last-child").click();
        assertThat(browser.text("#details")).containsSubsequence("running 59 ms, preempted 20 ms", "CPU samples", "3");
        assertThat(colorAt(
                        "document.querySelector('#request-table .body .row:last-child canvas')",
                        "canvas.width * 0.66",
                        "18"))
                .isEqualTo(browser.run("return getComputedStyle(document.body).getPropertyValue('--preempted')"));
        browser.find("#request-table .body .row").click();
        assertThat(browser.text("#details")).contains("unknown 90 ms");

        browser.press("3");
        assertThat(lanes()).containsExactly("Selected", "t1", "t2", "shop[42]", "t3");
        assertThat(
                        browser.strings(
                                "return page.lanes.samples.between(page.lanes.placed[2].index, 5.02e9, 5.026e9).map((i) => page.lanes.samples.describe(i)[1])"))
                .containsExactly("java.util.regex.Pattern.match", "int[]");
        assertThat(search("jvm:")).isEmpty();
        assertThat(search("sched")).isEmpty();
    }

    @Test
    void theSlowestPercentStandsBesideTheTypicalRequests() throws Exception {
        open(SampledTrace.shop(root.resolve("shop")));
        browser.find("#compare").click();

        assertThat(browser.text("#flame-left")).contains("1 span of 90 ms. 4 samples, too few to go by.");
        assertThat(browser.text("#flame-right")).contains("50 spans of", "50 samples, 1 a span");
        browser.press(Keys.ARROW_DOWN);
        assertThat(browser.text("#flame-left .flame-caption")).startsWith("com.shop.Search.find · 3 samples (75%)");
        browser.find("#flame-right-graph").sendKeys(Keys.ARROW_DOWN);
        assertThat(browser.text("#flame-right .flame-caption")).startsWith("com.shop.Page.render · 50 samples (100%)");

        browser.find("#flame-source [value=allocation]").click();
        browser.find("#flame-right [value=request]").click();
        assertThat(browser.strings(
                        "return [...document.querySelectorAll('.flame-caption')].map((each) => each.textContent)"))
                .hasSize(2)
                .allMatch(caption -> caption.contains("1 sample, 4 KiB"));
    }

    @Test
    void aListedRequestIsWholeAcrossThreadsAndServicesThoughThePageIsASample() throws Exception {
        browser.open(TimedTrace.report(Traces.twoServices(root.resolve("services")), "services", Traces.TIGHT));
        browser.find("#ranking-list button").click();

        assertThat(browser.text("#notices")).contains("Aggregated.");
        assertThat(browser.text("#request-head")).doesNotContain("may be missing");
        assertThat(browser.rows("request-table"))
                .map(row -> row.replaceAll(" (path|method)=.*?\\|", "|"))
                .containsExactly(
                        "http:server|web|900 ms|",
                        "  ▸ 5 × step|helper||",
                        "  http:client|helper|800 ms|",
                        "    http:server|stock[43]|700 ms|",
                        "      step n=7|store||");
        assertThat(browser.rows("typical-table")).hasSize(5);
        browser.find("#request-table .body .row:nth-child(2)").click();
        assertThat(browser.rows("request-table")).hasSize(10).contains("    step n=4|helper||");

        browser.run(
                "const { model } = page.view; page.view.openRequest(model.allRows().find((row) => model.isSpan(row) && !page.calls.isWhole(row)))");
        assertThat(browser.text("#request-head")).contains("may be missing", "--trace-id 0000");
    }

    @Test
    void theAddressHoldsTheViewSelectionAndSearchAndBackWorks() throws Exception {
        open(shop());
        browser.find("#ranking-list button").click();
        awaitAddress("view=request");
        search("table=stock");
        browser.press(Keys.ARROW_DOWN + "f");
        awaitAddress("time=");
        String link = browser.address();
        String window = browser.text("#window");

        browser.open(link);
        assertThat(browser.rows("events")).containsExactly(QUICK_QUERY);
        assertThat(browser.text("#details")).contains("\"stock\"");
        assertThat(browser.text("#window")).isEqualTo(window);

        browser.press("1");
        awaitAddress("#request=");
        browser.back();
        eventually(() -> assertThat(browser.find("#search").isDisplayed()).isTrue());
        assertThat(browser.address()).isEqualTo(link);

        browser.open(link.replaceAll("#.*", "#view=nowhere&row=99999&request=x&time=5..1&operation=-3"));
        assertThat(browser.find("#ranking-list").isDisplayed()).isTrue();
    }

    @Test
    void theSlowestSpansAreNumberedAndStartAtTheSlowest() throws Exception {
        open(SampledTrace.shop(root.resolve("shop")));
        search("order=0");
        browser.press(Keys.ARROW_DOWN);
        browser.find("#tab-slowest").click();

        assertThat(browser.rows("slowest").subList(0, 2))
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("1|22:14:05.000000000|90.000000 ms|"),
                        row -> assertThat(row).startsWith("2|22:14:05.010000000|79.000000 ms|"));
    }

    @Test
    void aNumberMatchesWhereItCanBeSeenAndAFieldExactly() throws Exception {
        open(SampledTrace.shop(root.resolve("shop")));

        // The span and request of order 32 have the id 0x21.
        assertThat(search("21")).singleElement().asString().endsWith("order=21");
        assertThat(browser.text("#events mark")).isEqualTo("21");
        assertThat(search("7")).singleElement().asString().endsWith("order=7");
        assertThat(search("order=2")).singleElement().asString().endsWith("order=2");
        assertThat(search("order=2*")).hasSizeGreaterThan(5);
        assertThat(search("request=%032x".formatted(51))).hasSize(2).allMatch(row -> row.contains("request=0000"));
        assertThat(browser.text("#syntax")).contains("field=exact");
    }

    @Test
    void aCountOfFailuresLeadsToThoseSpansAndTheirReasons() throws Exception {
        open(shop());
        browser.find("#operations .bad button").click();

        assertThat(browser.rows("events")).containsExactly(SLOW_QUERY);
        assertThat(browser.text("#reasons")).isEqualTo("1 × \"timeout\"");
    }

    @Test
    void aDoubleClickZoomsToTheSelectedTime() throws Exception {
        open(shop());
        for (String canvas : List.of("ruler", "tracks")) {
            // A busy browser may get the two clicks too far apart.
            eventually(() -> {
                browser.press("30" + Keys.ESCAPE);
                pointAt(4_000_000, "ruler").clickAndHold().perform();
                pointAt(5_000_000, "ruler").release().perform();
                (canvas.equals("ruler") ? pointAt(4_500_000, canvas) : pointAt(4_500_000, 1))
                        .doubleClick()
                        .perform();

                assertThat(browser.number("page.view.length")).isCloseTo(1.4e6, within(4e4));
            });
        }
    }

    @Test
    void poolsFoldBelowTheBusiestAndLabelsKeepTheirEnds() throws Exception {
        TimedTrace trace = new TimedTrace(root.resolve("pools"), "shop");
        EventType call = trace.define("com.example.shop.orders.internal.Cart::checkout", "");
        for (int i = 1; i <= 300; i++) {
            trace.on(i, i == 7 ? "zealous" : i % 2 == 0 ? "worker-" + i : "")
                    .at(i * 1000L)
                    .begin(call, i);
            trace.at(i * 1000L + i).end(call, i, i == 7 ? 100_000 : i, null);
        }
        open(trace.finish());
        assertThat(browser.rows("operations")).singleElement().asString().startsWith("…Cart::checkout|");
        browser.press("3");

        assertThat(lanes())
                .containsExactly(
                        "shop[42]",
                        "zealous",
                        "worker-*",
                        "worker-300",
                        "worker-298",
                        "worker-296",
                        "unnamed threads",
                        "#299",
                        "#297",
                        "#295");
        assertThat(written("page.rates.surface", "page.rates.draw()")).contains("…Cart::checkout");
        browser.find("#scroller").sendKeys(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ENTER);
        assertThat(lanes()).hasSize(157);
    }

    @Test
    void everyControlIsReachedByTabWithVisibleFocusAndNothingIsCutOff() throws Exception {
        open(SampledTrace.shop(root.resolve("shop")));
        browser.run("page.view.select(page.view.model.ranked()[0])");
        for (String view : List.of("1", "2", "3", "4", "5")) {
            browser.press(view);
            int controls = (int) browser.number("""
                    (window.unreached = new Set([...document.querySelectorAll("button:enabled, input, select, summary, [tabindex='0']")]
                        .filter((each) => each.offsetParent && each.id !== "theme"))).size""".strip());
            browser.run("""
                    window.reach = ({ target }) => getComputedStyle(target).outlineStyle !== "none" && unreached.delete(target);
                    document.addEventListener("keyup", reach);
                    byId("theme").focus()""");
            browser.press(Keys.TAB.toString().repeat(controls));

            assertThat(controls).isGreaterThan(10);
            assertThat(browser.strings("return [...unreached].map((each) => each.outerHTML.slice(0, 80))"))
                    .as(view)
                    .isEmpty();
            assertThat(browser.strings("""
                    return [...document.querySelectorAll("html, main > *, .table, .toolbar")]
                        .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().bottom > 721)
                        .map((each) => each.outerHTML.slice(0, 80))""")).as(view).isEmpty();
            browser.run("document.activeElement.blur()");
        }
        browser.find("#close-details").sendKeys(Keys.ENTER);
        assertThat(browser.find("#details").isDisplayed()).isFalse();
    }

    @Test
    void aSpanIsShownOnTheTimeLineWithExactTimes() throws Exception {
        open(shop());
        assertThat(browser.text("#notices")).isEmpty();
        browser.find("#ranking-list button").click();
        browser.find("#request-head button").click();

        assertThat(browser.text("#details"))
                .contains("2023-11-14T22:14:00.002000001Z", "2023-11-14T22:14:00.007000008Z", "worker in shop[42]");
        assertThat(browser.text("#window")).isEqualTo("22:14:00.001000000 to 22:14:00.008000009 (7 ms)");
        assertThat(colorAt("byId('tracks')", "page.view.x(6.5e6)", "page.tracks.topOf(page.view.row) + 2"))
                .isEqualTo(browser.run("return page.view.model.busiest[0].color"));
    }

    @Test
    void aSpanIsShownAndFoundWithItsResult() throws Exception {
        open(Requests.write(root.resolve("requests")));
        browser.press("5");
        browser.find("#tab-slowest").click();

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
        assertThat(browser.text("#details")).contains("Only its result is known", "\"/lost\"");
    }

    @Test
    void withoutSamplesTheFlameGraphSumsTimeByCallPath() throws Exception {
        open(Incident.write(root.resolve("incident")));
        browser.press("4");

        browser.find("#flame-left-graph").sendKeys(Keys.ARROW_DOWN);
        assertThat(browser.text(".flame-caption")).contains("request", "261 ms", "32 calls");
        browser.press(Keys.ARROW_DOWN);
        assertThat(browser.text(".flame-caption")).contains("pay", "105 ms", "own time 102 ms");
        browser.press(Keys.ARROW_RIGHT);
        assertThat(browser.text(".flame-caption")).contains("query", "30 ms", "30 calls");
        assertThat(browser.text("#flame-right .flame-caption")).contains("request", "110 ms");
    }

    @Test
    void latenciesCallPathsAndBarsGoByOperation() throws Exception {
        open(Routes.write(root.resolve("routes")));

        assertThat(browser.rows("operations"))
                .anyMatch(row ->
                        row.startsWith("GET /a (http:server)|2|") && row.endsWith("|1|0|40 ns|100 ns|100 ns|100 ns"))
                .anyMatch(row -> row.startsWith("POST (http:server)|0|") && row.endsWith("|0|1||||"));
        browser.press("3");
        assertThat(written("page.tracks.surface", "page.tracks.draw()")).anyMatch(text -> text.startsWith("GET /b"));
        browser.press("4");
        browser.find("#flame-left-graph").sendKeys(Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        assertThat(browser.text(".flame-caption")).contains("GET /a (http:server)", "2 calls");
        browser.find("#flame-left button").click();
        assertThat(browser.rows("events")).hasSize(2).allMatch(row -> row.endsWith("route=\"/a\""));
    }

    @Test
    void theMouseAndTheKeysZoomPanAndSelect() throws Exception {
        open(shop());
        browser.press("3");

        pointAt(3_000_000, 1).click().perform();
        assertThat(browser.text("#details")).contains("db:query", "5.000007 ms");
        browser.press(".");
        assertThat(browser.text("#details")).contains("shop:order", "9007199254740993");

        double before = browser.number("page.view.length");
        browser.press("ww");
        assertThat(browser.number("page.view.length")).isCloseTo(before / 2.25, within(1.0));
        assertThat(browser.number("page.view.time(page.view.pointerX)")).isCloseTo(3e6, within(2e4));
        double from = browser.number("page.view.from");
        browser.act().clickAndHold().moveByOffset(-100, 0).release().perform();
        assertThat(browser.number("page.view.x(" + from + ")")).isCloseTo(100, within(1.0));

        browser.press("0");
        double all = browser.number("page.view.length");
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

        assertThat(search("symbol=\"acme inc\"")).containsExactly(ORDER);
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

        browser.press("5");
        browser.find("#tab-names").click();
        assertThat(browser.rows("names")).first().asString().startsWith("db:query|5|71.4%|500/s|");
        browser.find("#tab-losses").click();
        assertThat(browser.rows("losses"))
                .containsExactly("22:14:00.000000000|22:14:00.008000000|17 events lost (rings_full)|shop[42]");
        browser.press("1");
        assertThat(browser.rows("operations")).containsExactly("db:query|2|200/s|1|1|1 us|5 ms|5 ms|5 ms");

        browser.find("#chart-distribution").click();
        browser.find("#histogram").sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER);
        assertThat(browser.rows("events")).containsExactly(SLOW_QUERY);
    }

    @Test
    void itFollowsTheSystemsThemeUntilToldOtherwise() throws Exception {
        String brightness = "page.ruler.context.getImageData(1, 1, 1, 1).data[0]";
        assumeTrue(browser.isChromium(), "only Chromium's preference can be set");
        browser.preferColorScheme("dark");
        open(shop());
        browser.press("3");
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
        browser.find("#ranking-list button").click();
        browser.find("#request-table .body .row").click();
        browser.press("34152");
        browser.find("#damaged summary").click();

        assertThat(browser.text("h1")).isEqualTo("Ringmark " + markup);
        assertThat(browser.text("#damaged")).contains("Damaged trace.", "1 place", "<b>trace/ring-000 at offset");
        assertThat(browser.text("#details")).contains(markup + "\\u202e\\n", markup + " in " + markup, "<i>text");
        assertThat(browser.number("document.querySelectorAll('img, i, #damaged li b').length"))
                .isZero();
        assertThat(browser.text("#totals .lost dd")).isEqualTo("unknown");
        assertThat(browser.run("return fetch('data:,').then(() => 'fetched', () => 'refused')"))
                .isEqualTo("refused");
        if (!browser.isChromium()) {
            return; // It has no log of refusals and requests.
        }
        assertThat(browser.console()).anyMatch(line -> line.contains("Content Security Policy"));
        assertThat(browser.requests())
                .filteredOn(url -> !url.startsWith("data:"))
                .singleElement()
                .asString()
                .endsWith("trace.html");
    }

    @Test
    void anAggregatedPageSaysSoAndStillShowsTheSlowestSpanWhole() throws Exception {
        browser.open(TimedTrace.report(Traces.busy(root.resolve("busy")), "busy", Traces.TIGHT));
        browser.find("#ranking-list button").click();
        browser.find("#request-head button").click();
        browser.find("#aggregated summary").click();

        assertThat(browser.text("#aggregated"))
                .contains(
                        "of 40,024 instants and spans", "Every span longer than", "The first 20 threads", "are joined");
        assertThat(browser.number("page.view.model.events.total")).isEqualTo(60_025);
        assertThat(browser.text("#details")).contains("15.000000 ms", "All of its request is in this page");
        assertThat(browser.number("page.tracks.topOf(page.view.row) - page.tracks.scroller.scrollTop"))
                .isBetween(0.0, browser.number("page.tracks.surface.height"));
        assertThat(browser.run("return page.tracks.lanes.of(page.view.row).thread.label"))
                .isEqualTo("stalled");
        assertThat(search("inside:ffffffffffffffff is:instant")).hasSize(3);
    }

    @Test
    void anotherTracersEventsKeepTheirValuesAndTimes() throws Exception {
        open(Traces.foreign(root.resolve("foreign")));
        assertThat(browser.find("#rates").isDisplayed()).isTrue();
        browser.press("..f");

        String rest = "||irq|CPU 3|address=0xab large=18446744073709551615 point={x=1, pair=[2, 3]} state=ON prio=20";
        assertThat(browser.rows("events"))
                .containsExactly("1970-01-01T00:00:00.000000001Z" + rest, "1971-02-05T00:00:00.000000002Z" + rest);
        assertThat(browser.text("#totals .lost dd")).isEqualTo("2 packets");
        browser.find("#tab-losses").click();
        assertThat(browser.rows("losses")).singleElement().asString().contains("|2 packets lost (");
    }

    @Test
    void anEmptyTraceSaysSoAndTakesEveryKey() throws Exception {
        open(new TimedTrace(root.resolve("empty"), "shop").finish());
        browser.press("wsadf0,.c[]xuir12345");
        browser.find("#tab-losses").click();

        assertThat(browser.text("#notices")).startsWith("No events.");
        assertThat(browser.text("#losses")).contains("no lost or skipped events");
    }

    @Test
    void aComparisonHasBothSidesDistributionsAndFlameGraphs() throws Exception {
        Path before = SampledTrace.shop(root.resolve("before"));
        TimedTrace trace = new TimedTrace(root.resolve("after"), "shop");
        SampledTrace jvm = new SampledTrace(trace).stack(1, "com.shop.<b>.escape");
        EventType server = trace.define("web:server", "route %s", "route");
        for (long i = 0; i < 100; i++) {
            long tookNs = 200_000_000 + i % 7 * 1_000_000;
            trace.on(1, "t1").at(i * 300_000_000).begin(server, i, "/a");
            trace.at(i * 300_000_000 + tookNs).end(server, i, tookNs, null);
            jvm.cpu(i * 300_000_000 + 5, 1, 1).cpu(i * 300_000_000 + 6, 1, 1);
        }
        Path page = root.resolve("diff.html");
        try (OutputStream out = Files.newOutputStream(page)) {
            diff(before, trace.finish()).write(false, out);
        }

        browser.open(page);
        assertThat(browser.rows("changes").get(0)).startsWith("slower|/a (web:server)|100 → 100|0 → 0|");
        assertThat(browser.text("#flame-left")).contains("100 spans from 10 ms to 90 ms");
        assertThat(browser.text("#flame-right")).contains("100 spans from 200 ms to 206 ms", "in 100 calls");
        browser.find("#flame-source [value=cpu]").click();
        browser.open(browser.address());
        browser.find("#flame-right .flame-scroller").sendKeys(Keys.ARROW_DOWN);
        assertThat(browser.text("#flame-left")).contains("103 samples");
        assertThat(browser.text("#flame-right")).contains("2 a span", "com.shop.<b>.escape · 200 samples");
        browser.find("#changes .body .row:last-child").click();
        assertThat(browser.text("#diff-title")).isEqualTo("jobs (executor:task)");
        assertThat(browser.text("#flame-right")).contains("none ended", "No samples");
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

    private static DiffReport diff(Path before, Path after) throws Exception {
        Explainer.Traces earlier = () -> TimedTrace.open(before);
        Explainer.Traces later = () -> TimedTrace.open(after);
        try (EventCursor first = earlier.open();
                EventCursor second = later.open()) {
            SideTally tally = SideTally.read(first, List.of());
            Comparison comparison = Comparer.compare(
                    new Comparer.Input(tally, earlier, earlier),
                    new Comparer.Input(tally.readOther(second), later, later),
                    OptionalDouble.empty());
            return new DiffReport(
                    comparison, new DiffReport.Input("a", earlier), new DiffReport.Input("b", later), List.of());
        }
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

    private static Actions pointAt(long timeNs, String canvas) {
        double y = browser.number("byId('" + canvas + "').getBoundingClientRect().top + 10");
        return browser.act().moveToLocation((int) browser.number("page.view.x(" + timeNs + ")"), (int) y);
    }

    private static void awaitAddress(String part) {
        eventually(() -> assertThat(browser.address()).contains(part));
    }

    /** The headings and lanes that are shown. */
    private static List<String> lanes() {
        return browser.strings("return page.lanes.placed.map((item) => item.label ?? item.thread.label)");
    }

    /** The texts that a call draws on a surface. */
    private static List<String> written(String surface, String draw) {
        return browser.strings(
                "const texts = []; " + surface + ".text = (text) => texts.push(text); " + draw + "; return texts");
    }

    private static Object colorAt(String canvas, String x, String y) {
        return browser.run("const canvas = " + canvas + "; return canvas.getContext('2d').getImageData(" + x + ", " + y
                + ", 1, 1).data.slice(0, 3).reduce((hex, part) => hex + part.toString(16).padStart(2, '0'), '#')");
    }

    private static List<String> search(String query) {
        browser.press("/" + query + Keys.ENTER);
        return browser.rows("events");
    }
}
