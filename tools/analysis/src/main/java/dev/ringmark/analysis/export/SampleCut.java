package dev.ringmark.analysis.export;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.StackDefinition;
import dev.ringmark.analysis.events.ThreadIdentity;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TraceCut;
import dev.ringmark.format.StackEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cuts traces so that the selected samples keep their stacks. Of each stack and frame that they need, it adds one
 * definition: the last before its first use, or else the next.
 */
public final class SampleCut {
    private record Id(ThreadIdentity process, long number, boolean isFrame) {}

    private static final class Need {
        long firstUseNs = Long.MAX_VALUE;
        long definedNs = Long.MIN_VALUE;
    }

    private final Map<Id, Need> needs = new HashMap<>();

    private SampleCut() {}

    /** As {@link TraceCut#write}. */
    public static long write(EventCursor cursor, Path target) throws IOException {
        Selection selection = cursor.selection();
        SampleCut cut = new SampleCut();
        if (selection != null
                && cursor.definitions().stream()
                        .anyMatch(one -> Sample.Kind.of(one.name()) != null && cursor.selects(one))) {
            cut.findStacks(cursor, selection);
        }
        if (cut.needs.isEmpty()) {
            return TraceCut.write(cursor, target);
        }
        cut.findDefinitions(cursor, StackEvents.STACK);
        cut.findDefinitions(cursor, StackEvents.FRAME);
        return TraceCut.write(cursor, target, StackEvents::includes, cut::isNeeded);
    }

    private void findStacks(EventCursor source, Selection selection) {
        try (EventCursor cursor = source.reread(selection)) {
            while (cursor.next()) {
                Sample sample = cursor.loss() == null ? Sample.read(cursor) : null;
                if (sample != null) {
                    need(new Id(ThreadIdentity.of(sample.process()), sample.stackId(), false), cursor.timeNs());
                }
            }
        }
    }

    private void findDefinitions(EventCursor source, String name) {
        try (EventCursor cursor = source.reread(new Selection().named(name::equals))) {
            while (cursor.next()) {
                StackDefinition definition = cursor.loss() == null ? StackDefinition.read(cursor) : null;
                Need need = needOf(cursor, definition);
                if (need == null) {
                    continue;
                }
                boolean isFirst = need.definedNs == Long.MIN_VALUE;
                need.definedNs = isFirst || cursor.timeNs() <= need.firstUseNs ? cursor.timeNs() : need.definedNs;
                if (isFirst && definition instanceof StackDefinition.Frames stack) {
                    for (int frame : stack.frameIds()) {
                        need(new Id(ThreadIdentity.of(cursor.process()), frame, true), need.firstUseNs);
                    }
                }
            }
        }
    }

    private void need(Id id, long timeNs) {
        Need need = needs.computeIfAbsent(id, first -> new Need());
        need.firstUseNs = Math.min(need.firstUseNs, timeNs);
    }

    private boolean isNeeded(EventCursor event) {
        Need need = needOf(event, StackDefinition.read(event));
        return need != null && need.definedNs == event.timeNs();
    }

    private @Nullable Need needOf(EventCursor event, @Nullable StackDefinition definition) {
        return definition == null
                ? null
                : needs.get(new Id(
                        ThreadIdentity.of(event.process()),
                        definition.id(),
                        definition instanceof StackDefinition.Frame));
    }
}
