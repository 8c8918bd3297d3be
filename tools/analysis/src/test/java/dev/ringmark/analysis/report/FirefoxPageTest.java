package dev.ringmark.analysis.report;

import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
        named = "ringmark.test.slow",
        matches = "true",
        disabledReason = "slow; -Dringmark.test.slow runs it")
class FirefoxPageTest extends PageTest {
    @Override
    Browser start() {
        return Browser.firefox();
    }
}
