package dev.ringmark.agent.jvm;

import dev.ringmark.Tracepoint;
import dev.ringmark.options.JvmOptions;
import dev.ringmark.options.JvmOptions.Kind;
import dev.ringmark.os.OperatingSystem;
import dev.ringmark.recorder.source.SourceTarget;
import java.lang.constant.ClassDesc;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import jdk.jfr.FlightRecorder;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** JFR's samples of running and of allocating code. The components' names are those of the trace's fields. */
final class SampleEvents {
    static final String EXECUTION = "jdk.ExecutionSample";

    private static final String CPU_TIME = "jdk.CPUTimeSample";
    private static final String CPU_TIME_LOST = "jdk.CPUTimeSamplesLost";
    private static final String ALLOCATION = "jdk.ObjectAllocationSample";
    private static final long SECOND_NS = TimeUnit.SECONDS.toNanos(1);

    record CpuSample(Instant taken, String sampled, int sampled_tid, long stack_id, long period_ns) {}

    /** @param bytes what the thread allocated since its previous sample */
    record AllocSample(
            Instant taken,
            String sampled,
            int sampled_tid,
            long stack_id,
            long bytes,
            @Nullable String type) {}

    record SamplesMissed(Instant taken, String sampled, int sampled_tid, int samples) {}

    /** The fields that all of them have. */
    private record Sampled(Instant time, String thread, int tid) {}

    private final Map<String, BiConsumer<RecordedEvent, Sampled>> routes = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private final SourceTarget target;
    private final StackTable stacks;

    /** A thread's first weight counts from its start, which for these was before the recording's. */
    private final Set<Long> olderThreads = new HashSet<>();

    private Instant carriersSampled = Instant.MAX;
    private boolean hasCpuTime;

    SampleEvents(JvmOptions wanted, SourceTarget target) {
        this.target = target;
        stacks = new StackTable(target);
        Long cpuNs = wanted.thresholdsNs().get(Kind.CPU);
        if (cpuNs != null) {
            routeCpu(cpuNs);
        }
        Long allocNs = wanted.thresholdsNs().get(Kind.ALLOC);
        if (allocNs != null) {
            routeAllocations(allocNs);
        }
    }

    Map<String, String> settings() {
        return settings;
    }

    StackTable stacks() {
        return stacks;
    }

    /** Whether the CPU-time sampler has proved to work, so that the other one is not needed. */
    boolean hasCpuTime() {
        return hasCpuTime;
    }

    /** Once JFR is running. */
    void begin() {
        PlatformThreads.alive().forEach(thread -> olderThreads.add(thread.getId()));
        carriersSampled = Instant.ofEpochSecond(0, target.nowNs() + target.epochOffsetNs() + SECOND_NS);
    }

    /** Sees each event of a flush before any is accepted. */
    void preview(RecordedEvent event) {
        hasCpuTime |= event.getEventType().getName().equals(CPU_TIME);
    }

    void accept(RecordedEvent event, EventTiming timing) {
        String type = event.getEventType().getName();
        BiConsumer<RecordedEvent, Sampled> route = routes.get(type);
        if (route == null || (hasCpuTime && type.equals(EXECUTION))) {
            return;
        }
        RecordedThread thread = event.getThread(type.equals(EXECUTION) ? "sampledThread" : "eventThread");
        if (thread != null && ThreadNames.isOfService(ThreadNames.of(thread))) {
            route.accept(event, new Sampled(timing.start(), ThreadNames.of(thread), (int) thread.getJavaThreadId()));
        }
    }

    private void routeCpu(long periodNs) {
        Tracepoint<CpuSample> sample =
                JvmTracepoints.define(target, "cpu_sample", CpuSample.class, "What a thread was running");
        BiConsumer<RecordedEvent, Sampled> write = (event, at) -> sample.emit(
                new CpuSample(at.time(), at.thread(), at.tid(), stacks.idOf(event.getStackTrace()), periodNs));
        route(EXECUTION, "period", periodNs + " ns", write);
        // Both run until this one delivers, since it needs Linux, and a signal that a profiler may have taken.
        if (OperatingSystem.CURRENT == OperatingSystem.LINUX
                && FlightRecorder.getFlightRecorder().getEventTypes().stream()
                        .anyMatch(type -> type.getName().equals(CPU_TIME))) {
            Tracepoint<SamplesMissed> missed = JvmTracepoints.define(
                    target, "samples_missed", SamplesMissed.class, "The sampler could not keep a thread's samples");
            route(CPU_TIME, "throttle", Duration.ofNanos(periodNs).toMillis() + " ms", write);
            route(
                    CPU_TIME_LOST,
                    "enabled",
                    "true",
                    (event, at) -> missed.emit(
                            new SamplesMissed(at.time(), at.thread(), at.tid(), event.getInt("lostSamples"))));
        }
    }

    private void routeAllocations(long periodNs) {
        Tracepoint<AllocSample> sample =
                JvmTracepoints.define(target, "alloc_sample", AllocSample.class, "Where a thread was allocating");
        route(ALLOCATION, "throttle", Math.max(1, SECOND_NS / periodNs) + "/s", (event, at) -> {
            RecordedThread thread = event.getThread();
            // A virtual thread's weight is its carrier's, and JFR does not say which that is.
            boolean isVirtual = thread.hasField("virtual") && thread.getBoolean("virtual");
            if (!olderThreads.remove(thread.getJavaThreadId())
                    && !(isVirtual && at.time().isBefore(carriersSampled))) {
                RecordedClass type = event.getClass("objectClass");
                sample.emit(new AllocSample(
                        at.time(),
                        at.thread(),
                        at.tid(),
                        stacks.idOf(event.getStackTrace()),
                        event.getLong("weight"),
                        type == null ? null : sourceNameOf(type.getName())));
            }
        });
    }

    /** JFR names an array as in {@code [B}. */
    private static String sourceNameOf(String type) {
        int depth = type.lastIndexOf('[') + 1;
        if (depth == 0) {
            return type;
        }
        // A hidden class's name is no valid descriptor, so only primitives are parsed.
        String item = type.endsWith(";")
                ? type.substring(depth + 1, type.length() - 1)
                : ClassDesc.ofDescriptor(type.substring(depth)).displayName();
        return item + "[]".repeat(depth);
    }

    private void route(String type, String setting, String value, BiConsumer<RecordedEvent, Sampled> route) {
        routes.put(type, route);
        settings.put(type + "#enabled", "true");
        settings.put(type + "#stackTrace", "true");
        settings.put(type + "#" + setting, value);
    }
}
