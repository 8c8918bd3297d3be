package dev.ringmark.format;

import java.util.List;

/** The event types that a consumer writes from what the kernel tells it. Their ids and fields never change. */
public final class KernelEvents {
    public static final EventType SWITCH = type(
            0,
            "sched:switch",
            "A thread got a CPU or left it",
            new Field("state", new FieldType.Enumeration(List.of("running", "preempted", "blocked"))),
            new Field("cpu", new FieldType.Int(Short.BYTES, false, false, 10)),
            new Field("kernel_tid", new FieldType.Int(Integer.BYTES, false, false, 10)));

    public static final EventType COVERAGE = type(
            1,
            "sched:coverage",
            "The threads of which the trace has every switch for a time",
            new Field("since", FieldType.Pair.INSTANT),
            new Field("until", FieldType.Pair.INSTANT),
            new Field("tids", FieldType.TEXT));

    public static final EventType RUN_QUEUE = type(
            2,
            "sched:run_queue",
            "How long a thread waited for a CPU within a time",
            new Field("since", FieldType.Pair.INSTANT),
            new Field("until", FieldType.Pair.INSTANT),
            new Field("waited", FieldType.Pair.DURATION));

    /** The values of a switch's {@code state}. */
    public static final byte RUNNING = 0;

    public static final byte PREEMPTED = 1;
    public static final byte BLOCKED = 2;

    private KernelEvents() {}

    private static EventType type(int number, String name, String description, Field... fields) {
        int id = (EventType.FIRST_KERNEL_INDEX + number) * EventType.IDS_PER_TYPE;
        return new EventType(id, name, "", List.of(fields), EventLevel.INFO, description);
    }
}
