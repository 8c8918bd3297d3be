package dev.ringmark.agent.runtime;

import dev.ringmark.Attribute;
import dev.ringmark.Tracepoint;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceTarget;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Records how long the agent's setup disturbed a running service, so that the time is not blamed on the service. */
final class SetupCost implements Source {
    private static final long PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** The JIT compiler has caught up once it works for less than this in a period. */
    private static final long QUIET_MS = 100;

    record Disturbance(Instant start, Duration duration, String cause) {}

    private final long startNs;
    private final BooleanSupplier disturbed;
    private final boolean discardsCode;
    private @Nullable Recompiling recompiling;
    private long lookedNs;
    private long compiledMs;

    private record Recompiling(SourceTarget target, Tracepoint<Disturbance> event, long sinceNs) {}

    /** It must be started after the other sources. */
    SetupCost(long startNs, BooleanSupplier disturbed, boolean discardsCode) {
        this.disturbed = disturbed;
        this.startNs = startNs;
        this.discardsCode = discardsCode;
    }

    @Override
    public void start(SourceTarget target) {
        if (!disturbed.getAsBoolean()) {
            return;
        }
        Tracepoint<Disturbance> event = target.define(() -> Tracepoint.define(
                "jvm:instrumentation",
                Disturbance.class,
                Attribute.description("Ringmark's agent slowed the process down")));
        emit(target, event, startNs, "Ringmark puts its probes in, or starts JFR");
        if (discardsCode && ModuleLayer.boot().findModule("java.management").isPresent()) {
            lookedNs = System.nanoTime();
            recompiling = new Recompiling(target, event, lookedNs);
            compiledMs = Jit.totalMs();
        }
    }

    @Override
    public void tick() {
        if (recompiling != null && System.nanoTime() - lookedNs >= PERIOD_NS) {
            long beforeMs = compiledMs;
            compiledMs = Jit.totalMs();
            lookedNs = System.nanoTime();
            if (compiledMs - beforeMs < QUIET_MS) {
                stop(false);
            }
        }
    }

    @Override
    public void stop(boolean exiting) {
        if (recompiling != null) {
            emit(
                    recompiling.target(),
                    recompiling.event(),
                    recompiling.sinceNs(),
                    "the JVM compiles the code that it discarded when Ringmark attached");
            recompiling = null;
        }
    }

    private static void emit(SourceTarget target, Tracepoint<Disturbance> event, long sinceNs, String cause) {
        event.emit(new Disturbance(
                Instant.ofEpochSecond(0, sinceNs + target.epochOffsetNs()),
                Duration.ofNanos(target.nowNs() - sinceNs),
                cause));
    }

    /** A separate class, so that only this needs the {@code java.management} module. */
    private static final class Jit {
        static long totalMs() {
            CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
            return compiler == null ? 0 : compiler.getTotalCompilationTime();
        }
    }
}
