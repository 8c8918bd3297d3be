package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.format.StackEvents;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the stacks of some samples. Their definitions may be anywhere in the trace, before the samples or after. */
public final class SampledStacks {
    /** In place of a frame whose definition is not in the trace. */
    public static final String UNKNOWN_FRAME = "?";

    /**
     * A sample's stack.
     *
     * @param frames from the innermost, as in {@code com.shop.Cart.total:42}; empty if the trace lacks the stack
     * @param truncated whether its outermost frames are missing
     */
    public record Stack(List<String> frames, boolean truncated) {}

    private static final Stack UNKNOWN = new Stack(List.of(), false);

    private record Id(ThreadIdentity process, long number) {}

    private static final class Stored {
        int[] frameIds = new int[0];
        boolean truncated;
    }

    private final Map<Id, Stored> wanted = new HashMap<>();
    private final Set<ThreadIdentity> processes = new HashSet<>();
    private final Map<Id, String> frames = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();

    /** Call it before {@link #add}. */
    public void want(Sample sample) {
        wanted.computeIfAbsent(new Id(ThreadIdentity.of(sample.process()), sample.stackId()), first -> new Stored());
        processes.add(ThreadIdentity.of(sample.process()));
    }

    public boolean isEmpty() {
        return wanted.isEmpty();
    }

    /** Reads a new cursor over the same traces as the samples'. */
    public void read(EventCursor cursor) {
        cursor.select(new Selection().named(StackEvents::includes));
        while (cursor.next()) {
            if (cursor.loss() == null) {
                add(cursor);
            }
        }
    }

    /** Takes the event that the cursor is at, which must not be a loss. Does nothing unless it is a definition. */
    public void add(EventCursor event) {
        String name = event.definition().name();
        ThreadIdentity process = StackEvents.includes(name) ? ThreadIdentity.of(event.process()) : null;
        if (process == null || !processes.contains(process)) {
            return;
        }
        FieldsByName fields = new FieldsByName(event);
        if (name.equals(StackEvents.FRAME)) {
            long line = fields.number("line", 0);
            String text =
                    Objects.requireNonNullElse(fields.text("method"), UNKNOWN_FRAME) + (line > 0 ? ":" + line : "");
            frames.put(new Id(process, fields.number("frame_id", -1)), texts.computeIfAbsent(text, first -> first));
            return;
        }
        Stored stored = wanted.get(new Id(process, fields.number("stack_id", 0)));
        if (stored != null) {
            stored.frameIds = fields.integers("frame_ids");
            stored.truncated = Boolean.TRUE.equals(fields.get("truncated"));
        }
    }

    /** Makes a new list each time. */
    public Stack of(Sample sample) {
        ThreadIdentity process = ThreadIdentity.of(sample.process());
        Stored stored = wanted.get(new Id(process, sample.stackId()));
        return stored == null
                ? UNKNOWN
                : new Stack(
                        Arrays.stream(stored.frameIds)
                                .mapToObj(id -> frames.getOrDefault(new Id(process, id), UNKNOWN_FRAME))
                                .toList(),
                        stored.truncated);
    }
}
