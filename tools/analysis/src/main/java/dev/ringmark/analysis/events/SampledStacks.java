package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.format.StackEvents;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    private final Set<Id> wanted = new HashSet<>();
    private final Map<Id, StackDefinition.Frames> stacks = new HashMap<>();
    private final Set<ThreadIdentity> processes = new HashSet<>();
    private final Map<Id, String> frames = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();

    /** Call it before {@link #add}. */
    public void want(Sample sample) {
        wanted.add(new Id(ThreadIdentity.of(sample.process()), sample.stackId()));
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
        StackDefinition definition = StackDefinition.read(event);
        if (definition == null) {
            return;
        }
        Id id = new Id(ThreadIdentity.of(event.process()), definition.id());
        if (definition instanceof StackDefinition.Frame frame && processes.contains(id.process())) {
            frames.put(id, texts.computeIfAbsent(frame.text(), first -> first));
        } else if (definition instanceof StackDefinition.Frames stack && wanted.contains(id)) {
            stacks.put(id, stack);
        }
    }

    /** Makes a new list each time. */
    public Stack of(Sample sample) {
        ThreadIdentity process = ThreadIdentity.of(sample.process());
        StackDefinition.Frames stored = stacks.get(new Id(process, sample.stackId()));
        return stored == null
                ? UNKNOWN
                : new Stack(
                        Arrays.stream(stored.frameIds())
                                .mapToObj(id -> frames.getOrDefault(new Id(process, id), UNKNOWN_FRAME))
                                .toList(),
                        stored.truncated());
    }
}
