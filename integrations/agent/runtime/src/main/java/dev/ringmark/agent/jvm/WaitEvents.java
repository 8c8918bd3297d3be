package dev.ringmark.agent.jvm;

import dev.ringmark.Tracepoint;
import dev.ringmark.options.JvmOptions;
import dev.ringmark.options.JvmOptions.Kind;
import dev.ringmark.recorder.source.SourceTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** The JFR events in which one thread waits. The components' names are those of the trace's fields. */
final class WaitEvents {
    record MonitorEnter(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            @Nullable String monitor,
            @Nullable String owner,
            @Nullable Integer owner_tid,
            @Nullable String frames) {}

    record MonitorWait(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            @Nullable String monitor,
            @Nullable String frames) {}

    record Park(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            @Nullable String blocker,
            @Nullable String frames) {}

    record Sleep(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            @Nullable String frames) {}

    record Socket(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            String peer,
            long bytes,
            @Nullable String frames) {}

    record File(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            @Nullable String path,
            long bytes,
            @Nullable String frames) {}

    record Force(
            Instant start,
            Duration duration,
            String waiter,
            int waiter_tid,
            @Nullable String path,
            @Nullable String frames) {}

    /** The fields that all waits have. */
    private record Wait(
            Instant start,
            Duration took,
            String thread,
            int tid,
            @Nullable String frames) {}

    private record Route(Kind kind, Tracepoint<?> tracepoint, BiConsumer<RecordedEvent, Wait> writer) {}

    private final Map<String, Route> routes = new HashMap<>();
    private final StackText frames = new StackText();
    private final JvmOptions wanted;
    private final SourceTarget target;

    WaitEvents(JvmOptions wanted, SourceTarget target) {
        this.wanted = wanted;
        this.target = target;
        route(
                Kind.MONITOR,
                "JavaMonitorEnter",
                "monitor_enter",
                "A thread waited for a monitor that another held",
                MonitorEnter.class,
                WaitEvents::monitorEnter);
        route(
                Kind.MONITOR,
                "JavaMonitorWait",
                "monitor_wait",
                "A thread was in Object.wait",
                MonitorWait.class,
                (e, w) -> new MonitorWait(
                        w.start(), w.took(), w.thread(), w.tid(), className(e, "monitorClass"), w.frames()));
        route(
                Kind.PARK,
                "ThreadPark",
                "park",
                "A thread was parked, as for a lock, a queue or a future",
                Park.class,
                (e, w) -> new Park(w.start(), w.took(), w.thread(), w.tid(), className(e, "parkedClass"), w.frames()));
        route(
                Kind.SLEEP,
                "ThreadSleep",
                "sleep",
                "A thread was in Thread.sleep",
                Sleep.class,
                (e, w) -> new Sleep(w.start(), w.took(), w.thread(), w.tid(), w.frames()));
        route(
                Kind.SOCKET,
                "SocketRead",
                "socket_read",
                "A thread read from a socket",
                Socket.class,
                (e, w) -> socket(e, w, "bytesRead"));
        route(
                Kind.SOCKET,
                "SocketWrite",
                "socket_write",
                "A thread wrote to a socket",
                Socket.class,
                (e, w) -> socket(e, w, "bytesWritten"));
        route(
                Kind.FILE,
                "FileRead",
                "file_read",
                "A thread read from a file",
                File.class,
                (e, w) -> file(e, w, "bytesRead"));
        route(
                Kind.FILE,
                "FileWrite",
                "file_write",
                "A thread wrote to a file",
                File.class,
                (e, w) -> file(e, w, "bytesWritten"));
        route(
                Kind.FILE,
                "FileForce",
                "file_force",
                "A thread waited for a file to reach its disk",
                Force.class,
                (e, w) -> new Force(w.start(), w.took(), w.thread(), w.tid(), e.getString("path"), w.frames()));
    }

    /** Passes each JFR event name that it needs to the action, with its kind. */
    void forEachNeed(BiConsumer<String, Kind> action) {
        routes.forEach((name, route) -> action.accept(name, route.kind()));
    }

    /** Null unless all events of that kind are being recorded. The recording may exclude one by its name. */
    @Nullable
    Duration thresholdOf(Kind kind) {
        Long thresholdNs = wanted.thresholdsNs().get(kind);
        boolean isWhole = routes.values().stream()
                .allMatch(route -> route.kind() != kind || route.tracepoint().enabled());
        return thresholdNs != null && isWhole ? Duration.ofNanos(thresholdNs) : null;
    }

    boolean isEmpty() {
        return routes.isEmpty();
    }

    /** Another JFR recording may have lowered a threshold, since the JVM has one for all. */
    void accept(RecordedEvent event, EventTiming timing) {
        Route route = routes.get(event.getEventType().getName());
        RecordedThread thread = route == null ? null : event.getThread();
        if (route == null
                || thread == null
                || !wanted.wants(route.kind(), timing.duration().toNanos())) {
            return;
        }
        String name = ThreadNames.of(thread);
        if (ThreadNames.isOfService(name)) {
            Wait wait = new Wait(
                    timing.start(),
                    timing.duration(),
                    name,
                    (int) thread.getJavaThreadId(),
                    frames.of(event.getStackTrace()));
            route.writer().accept(event, wait);
        }
    }

    private <T extends Record> void route(
            Kind kind,
            String jfrName,
            String name,
            String description,
            Class<T> type,
            BiFunction<RecordedEvent, Wait, T> maker) {
        if (wanted.kinds().contains(kind)) {
            Tracepoint<T> tracepoint = JvmTracepoints.define(target, name, type, description);
            routes.put(
                    "jdk." + jfrName,
                    new Route(kind, tracepoint, (event, wait) -> tracepoint.emit(maker.apply(event, wait))));
        }
    }

    private static MonitorEnter monitorEnter(RecordedEvent event, Wait wait) {
        RecordedThread owner = event.getThread("previousOwner");
        return new MonitorEnter(
                wait.start(),
                wait.took(),
                wait.thread(),
                wait.tid(),
                className(event, "monitorClass"),
                owner == null ? null : ThreadNames.of(owner),
                owner == null ? null : (int) owner.getJavaThreadId(),
                wait.frames());
    }

    private static Socket socket(RecordedEvent event, Wait wait, String bytes) {
        String address = String.valueOf(event.getString("address"));
        String peer = (address.contains(":") ? "[" + address + "]" : address) + ":" + event.getInt("port");
        return new Socket(
                wait.start(), wait.took(), wait.thread(), wait.tid(), peer, event.getLong(bytes), wait.frames());
    }

    private static File file(RecordedEvent event, Wait wait, String bytes) {
        return new File(
                wait.start(),
                wait.took(),
                wait.thread(),
                wait.tid(),
                event.getString("path"),
                event.getLong(bytes),
                wait.frames());
    }

    private static @Nullable String className(RecordedEvent event, String field) {
        RecordedClass type = event.getClass(field);
        return type == null ? null : type.getName();
    }
}
