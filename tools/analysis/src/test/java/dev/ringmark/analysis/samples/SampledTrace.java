package dev.ringmark.analysis.samples;

import dev.ringmark.analysis.report.TimedTrace;
import dev.ringmark.analysis.report.TimedTrace.Time;
import dev.ringmark.format.EventType;
import dev.ringmark.format.Field;
import dev.ringmark.format.FieldType;
import java.io.IOException;
import java.nio.file.Path;

/** Adds samples, their stacks and the kernel's switches to a trace, at its present time. */
public final class SampledTrace {
    public static final long MS = 1_000_000;

    private static final FieldType LONG = new FieldType.Int(Long.BYTES, true, false, 10);

    private final TimedTrace trace;
    private final EventType cpu;
    private final EventType allocation;
    private final EventType stack;
    private final EventType frame;
    private final EventType switched;
    private final EventType coverage;
    private int frames;

    public SampledTrace(TimedTrace trace) {
        this.trace = trace;
        Field taken = new Field("taken", FieldType.Pair.INSTANT);
        cpu = trace.defineFields(
                "jvm:cpu_sample",
                taken,
                text("sampled"),
                number("sampled_tid"),
                number("stack_id"),
                number("period_ns"));
        allocation = trace.defineFields(
                "jvm:alloc_sample",
                taken,
                text("sampled"),
                number("sampled_tid"),
                number("stack_id"),
                number("bytes"),
                text("type"));
        stack = trace.defineFields(
                "jvm:stack",
                number("stack_id"),
                new Field("frame_ids", new FieldType.Array(new FieldType.Int(Integer.BYTES, true, false, 10))),
                new Field("truncated", FieldType.BOOL));
        frame = trace.defineFields("jvm:frame", number("frame_id"), text("method"), number("line"));
        switched = trace.defineFields("sched:switch", text("state"));
        coverage = trace.defineFields(
                "sched:coverage",
                new Field("since", FieldType.Pair.INSTANT),
                new Field("until", FieldType.Pair.INSTANT),
                text("tids"));
    }

    /**
     * A hundred requests to /a on thread 1, one every 100 ms. They take 10 to 30 ms and render, except the 50th, which
     * takes 90 ms. That waits for a task that matches a pattern on thread 2, where it is preempted once.
     */
    public static Path shop(Path directory) throws IOException {
        TimedTrace trace = new TimedTrace(directory, "shop").withRequests();
        SampledTrace jvm = new SampledTrace(trace);
        EventType server = trace.define("web:server", "route %s order %ld", "route");
        EventType task = trace.define("executor:task", "pool %s queued_ns %ld submitter_tid %ld", "pool");
        jvm.stack(1, "com.shop.Page.render", "java.lang.Thread.run");
        for (long i = 0; i < 100; i++) {
            long startNs = i * 100 * MS;
            long tookNs = i == 50 ? 90 * MS : 10 * MS + i * MS / 5;
            trace.on(1, "t1").in(i + 1).at(startNs).begin(server, i + 1, "/a", i);
            if (i == 50) {
                trace.at(startNs + 10 * MS).on(2, "t2").begin(task, 1000, "jobs", 8 * MS, 1L);
                jvm.switched(2, "running");
                trace.at(startNs + 50 * MS);
                jvm.switched(2, "preempted");
                trace.at(startNs + 70 * MS);
                jvm.switched(2, "running");
                trace.at(startNs + 89 * MS).end(task, 1000, 79 * MS, null);
                jvm.switched(2, "blocked");
            }
            trace.on(1, "t1").at(startNs + tookNs).end(server, i + 1, tookNs, null);
        }
        trace.in(0).at(10_500 * MS);
        for (long i = 0; i < 100; i++) {
            jvm.cpu((i * 100 + 1) * MS, 1, 1);
        }
        jvm.cpu(5020 * MS, 2, 2)
                .cpu(5030 * MS, 2, 2)
                .cpu(5040 * MS, 2, 2)
                .cpu(5095 * MS, 2, 1)
                .cpu(5020 * MS, 3, 0);
        jvm.allocated(5025 * MS, 2, 2, 4096, "int[]").covered(0, 10_000 * MS, "2");
        trace.at(10_600 * MS);
        jvm.stack(2, "java.util.regex.Pattern.match", "com.shop.Search.find", "java.lang.Thread.run");
        return trace.finish();
    }

    /** Takes the methods from the innermost. */
    public SampledTrace stack(long id, String... methods) {
        int[] ids = new int[methods.length];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = ++frames;
            agent().mark(frame, (long) ids[i], methods[i], 7L);
        }
        agent().mark(stack, id, ids, false);
        return this;
    }

    public SampledTrace cpu(long takenNs, long thread, long stackId) {
        agent().mark(cpu, new Time(takenNs), "t" + thread, thread, stackId, 10 * MS);
        return this;
    }

    public SampledTrace allocated(long takenNs, long thread, long stackId, long bytes, String type) {
        agent().mark(allocation, new Time(takenNs), "t" + thread, thread, stackId, bytes, type);
        return this;
    }

    public SampledTrace switched(int thread, String state) {
        trace.on(thread, "t" + thread).mark(switched, state);
        return this;
    }

    public SampledTrace covered(long sinceNs, long untilNs, String threads) {
        agent().mark(coverage, new Time(sinceNs), new Time(untilNs), threads);
        return this;
    }

    private TimedTrace agent() {
        return trace.on(99, "ringmark-jfr");
    }

    private static Field text(String name) {
        return new Field(name, FieldType.TEXT);
    }

    private static Field number(String name) {
        return new Field(name, LONG);
    }
}
