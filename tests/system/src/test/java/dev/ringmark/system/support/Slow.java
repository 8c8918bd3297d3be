package dev.ringmark.system.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** One of the longest tests, which CI runs and a plain build skips, so that it stays under ten minutes. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
        named = "ringmark.test.slow",
        matches = "true",
        disabledReason = "slow; -Dringmark.test.slow runs it")
public @interface Slow {}
