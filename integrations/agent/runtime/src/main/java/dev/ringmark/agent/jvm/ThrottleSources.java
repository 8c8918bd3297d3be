package dev.ringmark.agent.jvm;

import dev.ringmark.Tracepoint;
import dev.ringmark.options.JvmOptions;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.recorder.source.Source;
import dev.ringmark.recorder.source.SourceFactory;
import dev.ringmark.recorder.source.SourceTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Implements {@code jvm=throttle}. The kernel keeps only a total, so an event covers the time between two polls. */
public final class ThrottleSources implements SourceFactory {
    /** @param throttled summed over the cores, so it can exceed the duration */
    record Throttle(Instant start, Duration duration, Duration throttled) {}

    @Override
    public @Nullable Source prepare(RecordingOptions options) {
        JvmOptions wanted = options.agent().jvm();
        return wanted.kinds().contains(JvmOptions.Kind.THROTTLE)
                ? new Watch(wanted, CpuGroups.of(Path.of("/proc/self")))
                : null;
    }

    static final class Watch implements Source {
        private final JvmOptions wanted;
        private final CpuGroups groups;
        private @Nullable Tracepoint<Throttle> throttle;
        private @Nullable SourceTarget target;
        private long lookedNs;

        Watch(JvmOptions wanted, CpuGroups groups) {
            this.wanted = wanted;
            this.groups = groups;
        }

        @Override
        public void start(SourceTarget target) {
            this.target = target;
            throttle = JvmTracepoints.define(target, "throttle", Throttle.class, "The cgroup ran out of its CPU quota");
            lookedNs = target.nowNs();
            var unused = groups.newlyThrottledNs();
            if (groups.isEmpty() && wanted.kinds().size() < JvmOptions.Kind.values().length) {
                target.note(
                        "throttle", "throttling is not recorded: this process sees no cgroup that controls its CPU");
            }
        }

        @Override
        public void tick() {
            if (target == null || throttle == null || groups.isEmpty()) {
                return;
            }
            long sinceNs = lookedNs;
            long throttledNs = groups.newlyThrottledNs();
            lookedNs = target.nowNs();
            if (throttledNs > 0 && wanted.wants(JvmOptions.Kind.THROTTLE, throttledNs)) {
                throttle.emit(new Throttle(
                        Instant.ofEpochSecond(0, sinceNs + target.epochOffsetNs()),
                        Duration.ofNanos(lookedNs - sinceNs),
                        Duration.ofNanos(throttledNs)));
            }
            target.reportWrittenUntil(this, lookedNs);
        }

        @Override
        public void stop(boolean exiting) {
            tick();
        }
    }
}
