package dev.ringmark.analysis.samples;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import dev.ringmark.analysis.events.SampledStacks.Stack;
import dev.ringmark.analysis.events.StackDefinition;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.format.StackEvents;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives the stacks of samples that are read in order. A cursor of its own follows them over the definitions, and runs
 * ahead for one that is missing. The least recently used are forgotten, long after their writer would repeat them.
 */
public final class StackLookup implements AutoCloseable {
    private static final Stack UNKNOWN = new Stack(List.of(), false);
    private static final int MAX_FRAMES = 1 << 16;
    private static final long MAX_STACK_BYTES = 16 << 20;

    /** Few enough that reading them does not displace the definitions in use. */
    private static final int MAX_AHEAD = 20_000;

    private record Id(ThreadIdentity process, long number) {}

    private static final class Stored {
        final StackDefinition.Frames definition;

        @Nullable
        Stack resolved;

        Stored(StackDefinition.Frames definition) {
            this.definition = definition;
        }

        long bytes() {
            return 200 + 8L * definition.frameIds().length;
        }
    }

    private final EventCursor source;
    private final Map<Id, String> frames = new LinkedHashMap<>(256, 0.75f, true);
    private final Map<Id, Stored> stacks = new LinkedHashMap<>(256, 0.75f, true);

    /** The times of the definitions that were read before they were due. */
    private final ArrayDeque<Long> aheadNs = new ArrayDeque<>();

    private @Nullable EventCursor definitions;
    private boolean ended;
    private long stackBytes;

    /** Takes the definitions from all of the cursor's traces, whatever it selects. */
    public StackLookup(EventCursor source) {
        this.source = source;
    }

    /** Takes the time of the sample's event, which must not go back. */
    public Stack of(Sample sample, long writtenNs) {
        if (sample.stackId() == 0) {
            return UNKNOWN;
        }
        do {
            while (!aheadNs.isEmpty() && aheadNs.element() <= writtenNs) {
                aheadNs.remove();
            }
        } while (aheadNs.isEmpty() && readNext());

        ThreadIdentity process = ThreadIdentity.of(sample.process());
        Stored stored = find(stacks, new Id(process, sample.stackId()));
        if (stored == null) {
            return UNKNOWN;
        } else if (stored.resolved != null) {
            return stored.resolved;
        }
        List<String> texts = Arrays.stream(stored.definition.frameIds())
                .mapToObj(id ->
                        Objects.requireNonNullElse(find(frames, new Id(process, id)), SampledStacks.UNKNOWN_FRAME))
                .toList();
        Stack stack = new Stack(texts, stored.definition.truncated());
        stored.resolved = texts.contains(SampledStacks.UNKNOWN_FRAME) ? null : stack;
        return stack;
    }

    @Override
    public void close() {
        if (definitions != null) {
            definitions.close();
        }
    }

    private <T> @Nullable T find(Map<Id, T> known, Id id) {
        T found = known.get(id);
        while (found == null && aheadNs.size() < MAX_AHEAD && readNext()) {
            found = known.get(id);
        }
        return found;
    }

    private boolean readNext() {
        if (definitions == null) {
            definitions = source.reread(new Selection().named(StackEvents::includes));
        }
        while (!ended && definitions.next()) {
            if (definitions.loss() == null) {
                aheadNs.add(definitions.timeNs());
                store(ThreadIdentity.of(definitions.process()), StackDefinition.read(definitions));
                return true;
            }
        }
        ended = true;
        return false;
    }

    private void store(ThreadIdentity process, @Nullable StackDefinition definition) {
        if (definition instanceof StackDefinition.Frame frame) {
            frames.put(new Id(process, frame.id()), frame.text());
            if (frames.size() > MAX_FRAMES) {
                removeOldest(frames);
            }
        } else if (definition instanceof StackDefinition.Frames stack) {
            Stored stored = new Stored(stack);
            stackBytes += stacks.putIfAbsent(new Id(process, stack.id()), stored) == null ? stored.bytes() : 0;
            while (stackBytes > MAX_STACK_BYTES) {
                stackBytes -= removeOldest(stacks).bytes();
            }
        }
    }

    private static <T> T removeOldest(Map<Id, T> known) {
        Iterator<T> leastRecent = known.values().iterator();
        T oldest = leastRecent.next();
        leastRecent.remove();
        return oldest;
    }
}
