package dev.ringmark.agent.jvm;

import dev.ringmark.Tracepoint;
import dev.ringmark.options.JvmOptions;
import dev.ringmark.options.JvmOptions.Kind;
import dev.ringmark.recorder.source.SourceTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/** The JFR events of the JVM as a whole. JFR reports a collection or a safepoint in parts, which are joined here. */
final class PauseEvents {
    /** How many collections' causes are remembered, for pauses that come later in the stream. */
    private static final int MAX_CAUSES = 4096;

    record GcPause(
            Instant start,
            Duration duration,
            String phase,
            @Nullable String collector,
            @Nullable String cause) {}

    /** @param reaching the part in which the JVM waited for its threads to stop */
    record Safepoint(Instant start, Duration duration, String operation, Duration reaching) {}

    record Compilation(Instant start, Duration duration, String method, int tier) {}

    private record Cause(
            @Nullable String collector, @Nullable String cause) {}

    private record Unexplained(long gcId, Instant start, Duration duration, String phase) {}

    private final JvmOptions wanted;
    private final Map<String, BiConsumer<RecordedEvent, EventTiming>> routes = new HashMap<>();
    private final Map<String, Long> thresholdsNs = new HashMap<>();
    private final Map<Long, Cause> causes = new HashMap<>();
    private final List<Unexplained> pauses = new ArrayList<>();
    private @Nullable Tracepoint<GcPause> gcPause;
    private long safepointId = -1;
    private Instant safepointStart = Instant.EPOCH;

    PauseEvents(JvmOptions wanted, SourceTarget target) {
        this.wanted = wanted;
        if (wanted.kinds().contains(Kind.GC)) {
            gcPause = JvmTracepoints.define(target, "gc_pause", GcPause.class, "The collector stopped all threads");
            route("GCPhasePause", 0, this::pause);
            route("GarbageCollection", 0, (event, timing) -> collection(event));
        }
        if (wanted.kinds().contains(Kind.SAFEPOINT)) {
            Tracepoint<Safepoint> safepoint =
                    JvmTracepoints.define(target, "safepoint", Safepoint.class, "The JVM stopped all threads");
            route("SafepointBegin", 0, (event, timing) -> {
                safepointId = event.getLong("safepointId");
                safepointStart = timing.start();
            });
            route("ExecuteVMOperation", 0, (event, timing) -> operation(event, timing, safepoint));
        }
        Long compilationNs = wanted.thresholdsNs().get(Kind.COMPILATION);
        if (compilationNs != null) {
            Tracepoint<Compilation> compilation = JvmTracepoints.define(
                    target, "compilation", Compilation.class, "The JIT compiler compiled a method");
            route("Compilation", compilationNs, (event, timing) -> {
                String method = StackText.nameOf(event.getValue("method"), "::");
                compilation.emit(
                        new Compilation(timing.start(), timing.duration(), method, event.getInt("compileLevel")));
            });
        }
    }

    /** Passes each JFR event name that it needs to the action, with its threshold. */
    void forEachNeed(ObjLongConsumer<String> action) {
        thresholdsNs.forEach(action::accept);
    }

    void accept(RecordedEvent event, EventTiming timing) {
        String name = event.getEventType().getName();
        BiConsumer<RecordedEvent, EventTiming> route = routes.get(name);
        if (route != null && timing.duration().toNanos() >= thresholdsNs.getOrDefault(name, 0L)) {
            route.accept(event, timing);
        }
    }

    /** Writes the pauses so far. One of a concurrent cycle that is still running has no cause yet. */
    void flush() {
        for (Unexplained pause : pauses) {
            Cause cause = causes.getOrDefault(pause.gcId(), new Cause(null, null));
            if (gcPause != null) {
                gcPause.emit(
                        new GcPause(pause.start(), pause.duration(), pause.phase(), cause.collector(), cause.cause()));
            }
        }
        pauses.clear();
    }

    private void route(String jfrName, long thresholdNs, BiConsumer<RecordedEvent, EventTiming> route) {
        routes.put("jdk." + jfrName, route);
        thresholdsNs.put("jdk." + jfrName, thresholdNs);
    }

    private void pause(RecordedEvent event, EventTiming timing) {
        if (wanted.wants(Kind.GC, timing.duration().toNanos())) {
            pauses.add(
                    new Unexplained(event.getLong("gcId"), timing.start(), timing.duration(), event.getString("name")));
        }
    }

    private void collection(RecordedEvent event) {
        if (causes.size() == MAX_CAUSES) {
            flush();
            causes.clear();
        }
        causes.put(event.getLong("gcId"), new Cause(event.getString("name"), event.getString("cause")));
    }

    /** The VM's thread writes both parts, so they come in order. */
    private void operation(RecordedEvent event, EventTiming timing, Tracepoint<Safepoint> safepoint) {
        Instant start = timing.start();
        boolean hasBeginning = event.getLong("safepointId") == safepointId && safepointStart.isBefore(start);
        Duration reaching = hasBeginning ? Duration.between(safepointStart, start) : Duration.ZERO;
        Duration duration = reaching.plus(timing.duration());
        if (event.getBoolean("safepoint") && wanted.wants(Kind.SAFEPOINT, duration.toNanos())) {
            safepoint.emit(new Safepoint(start.minus(reaching), duration, event.getString("operation"), reaching));
            safepointId = -1;
        }
    }
}
