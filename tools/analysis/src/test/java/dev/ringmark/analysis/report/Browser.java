package dev.ringmark.analysis.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** An installed browser, headless, showing 1280 x 720 pixels. Without it a test is skipped, and says why; in CI it fails. */
final class Browser implements AutoCloseable {
    /** It warns that it has no DevTools classes for this Chromium, which nothing here needs. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private static final int WIDTH = 1280;
    private static final int HEIGHT = 720;

    private final RemoteWebDriver driver;

    private Browser(RemoteWebDriver driver) {
        this.driver = driver;
        Dimension outer = driver.manage().window().getSize();
        driver.manage()
                .window()
                .setSize(new Dimension(
                        outer.getWidth() + WIDTH - (int) number("innerWidth"),
                        outer.getHeight() + HEIGHT - (int) number("innerHeight")));
    }

    static Browser firefox() {
        SELENIUM.setLevel(Level.SEVERE);
        // No name is looked up, so none of its background services reaches the network.
        FirefoxOptions options = new FirefoxOptions()
                .addArguments("-headless")
                .addPreference("network.dns.disabled", true)
                .addPreference("network.captive-portal-service.enabled", false)
                .addPreference("network.connectivity-service.enabled", false)
                .setBinary(installed("firefox").toPath());
        GeckoDriverService service = new GeckoDriverService.Builder()
                .usingDriverExecutable(installed("geckodriver"))
                .build();
        return new Browser(new FirefoxDriver(service, options));
    }

    static Browser chromium() {
        SELENIUM.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(installed("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND");
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE", "performance", "ALL"));
        // With both programs named, Selenium never starts its manager, which downloads drivers and reports usage.
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(installed("chromedriver"))
                .build();
        return new Browser(new ChromeDriver(service, options));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion);
    }

    boolean isChromium() {
        return driver instanceof ChromeDriver;
    }

    void open(Path page) {
        open(page.toUri().toString());
    }

    /** Loads it anew, even if only its fragment differs. */
    void open(String address) {
        if (address.contains("#")) {
            driver.get("about:blank");
        }
        requests();
        driver.get(address);
        eventually(() -> assertThat(run("return document.body.hasAttribute('data-ready')"))
                .as(text("#status"))
                .isEqualTo(true));
        run("window.errors = []; addEventListener('error', ({ message }) => errors.push(message))");
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void back() {
        driver.navigate().back();
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    String text(String selector) {
        return (String) run("return document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    /** The rows of a table that are in view, with bars between the cells. */
    List<String> rows(String table) {
        return strings("""
                return [...document.querySelectorAll(`#${arguments[0]} .body .row`)]
                    .map((row) => [...row.children].map((cell) => cell.textContent).join("|"))""", table);
    }

    List<String> strings(String script, Object... arguments) {
        return ((List<?>) run(script, arguments)).stream().map(String::valueOf).toList();
    }

    /** Runs after the next frame, so that what was done before has been drawn. */
    Object run(String script, Object... arguments) {
        String later = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));";
        return driver.executeScript("return (async () => {" + later + script + "})()", arguments);
    }

    double number(String expression) {
        return ((Number) run("return " + expression)).doubleValue();
    }

    Actions act() {
        return new Actions(driver, Duration.ZERO);
    }

    void press(CharSequence keys) {
        act().sendKeys(keys).perform();
    }

    void preferColorScheme(String scheme) {
        ((ChromeDriver) driver)
                .executeCdpCommand(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    /** Errors since the last call. Only Chromium also tells those of loading, and refusals of the security policy. */
    List<String> console() {
        return isChromium() ? log("browser") : strings("return window.errors?.splice(0) ?? []");
    }

    /** The addresses that were asked for since the page was opened. */
    List<String> requests() {
        return log("performance").stream()
                .filter(entry -> entry.contains("\"Network.requestWillBeSent\""))
                .flatMap(entry ->
                        Pattern.compile("\"url\":\"([^\"]*)\"").matcher(entry).results())
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private List<String> log(String type) {
        return !isChromium()
                ? List.of()
                : driver.manage().logs().get(type).getAll().stream()
                        .map(LogEntry::getMessage)
                        .toList();
    }

    private static File installed(String program) {
        Optional<Path> found = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
        if ("true".equals(System.getenv("CI"))) {
            assertThat(found).as("%s is installed, as CI requires", program).isPresent();
        }
        assumeTrue(found.isPresent(), program + " is not installed");
        return found.orElseThrow().toFile();
    }
}
