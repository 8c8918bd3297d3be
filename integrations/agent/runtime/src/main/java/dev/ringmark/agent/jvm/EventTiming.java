package dev.ringmark.agent.jvm;

import java.time.Duration;
import java.time.Instant;

/** When a JFR event happened, by the trace's clock. */
record EventTiming(Instant start, Duration duration) {}
