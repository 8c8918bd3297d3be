package dev.ringmark.agent.jvm;

import dev.ringmark.Attribute;
import dev.ringmark.Tracepoint;
import dev.ringmark.format.StackEvents;
import dev.ringmark.recorder.source.SourceTarget;
import dev.ringmark.ring.KeptHistory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import org.jspecify.annotations.Nullable;

/**
 * Gives stacks their ids. It writes each stack and frame once, and again when a reader may have a sample of it without
 * that definition. Not thread-safe.
 */
final class StackTable {
    static final long NO_STACK = 0;

    private static final int MAX_FRAMES = 32_768;
    private static final long MAX_BYTES = 4 << 20;
    private static final int BYTES_A_STACK = 120;

    /** A sample is written after its stack's use is noted, and its thread may be descheduled in between. */
    private static final long WRITE_LAG_NS = 500_000_000;

    /** @param line 0 if it is unknown */
    record FrameEvent(int frame_id, String method, int line) {}

    /** @param frame_ids from the innermost */
    @SuppressWarnings("ArrayRecordComponent") // It only carries the array to the writer.
    record StackEvent(long stack_id, int[] frame_ids, boolean truncated) {}

    private record Location(String method, int line) {}

    /** Has identity equality, which makes a list of them a cheap key. */
    private static final class Frame {
        final FrameEvent event;
        long writtenNs = Long.MIN_VALUE;

        Frame(FrameEvent event) {
            this.event = event;
        }
    }

    private static final class Stack {
        final long id;
        final List<Frame> frames;
        final boolean truncated;
        long writtenNs = Long.MIN_VALUE;

        /** When the earliest of it and its frames was written. */
        long wholeSinceNs = Long.MIN_VALUE;

        long usedNs;

        Stack(long id, List<Frame> frames, boolean truncated) {
            this.id = id;
            this.frames = frames;
            this.truncated = truncated;
        }

        long bytes() {
            return BYTES_A_STACK + (long) Integer.BYTES * frames.size();
        }
    }

    private final SourceTarget target;
    private final Tracepoint<FrameEvent> frameEvent;
    private final Tracepoint<StackEvent> stackEvent;
    private final long maxBytes;
    private final Map<Location, Frame> frames = new HashMap<>();
    private final Map<List<Frame>, Stack> stacks = new LinkedHashMap<>(256, 0.75f, true);

    /** JFR gives equal stacks and methods as one object, until it starts a new file. Its getters are slow. */
    private final IdentityHashMap<RecordedStackTrace, List<Frame>> converted = new IdentityHashMap<>();

    /** Empty for a hidden method. */
    private final IdentityHashMap<RecordedMethod, String> methodNames = new IdentityHashMap<>();

    // Random, so that the ids of several recordings of one process stay apart.
    private int nextFrameId = ThreadLocalRandom.current().nextInt(1 << 30);
    private long nextStackId = ThreadLocalRandom.current().nextLong(1, 1L << 52);
    private long allAfterNs = Long.MIN_VALUE;
    private long bytes;
    private long framesConverted;

    StackTable(SourceTarget target) {
        this.target = target;
        // Writing the table again must not push its samples out of a flight recorder.
        maxBytes = Math.min(MAX_BYTES, target.bufferBytes() / 4);
        frameEvent = target.define(() -> Tracepoint.define(
                StackEvents.FRAME, FrameEvent.class, Attribute.description("A frame of the sampled stacks")));
        stackEvent = target.define(() -> Tracepoint.define(
                StackEvents.STACK, StackEvent.class, Attribute.description("A stack to which samples refer")));
    }

    /** Call it just before the sample is written. */
    long idOf(@Nullable RecordedStackTrace recorded) {
        if (recorded == null) {
            return NO_STACK;
        }
        if (frames.size() >= MAX_FRAMES) {
            frames.clear();
            stacks.clear();
            converted.clear();
            bytes = 0;
        }
        List<Frame> key = converted.computeIfAbsent(recorded, this::convert);
        Stack stack = stacks.get(key);
        if (stack == null) {
            stack = new Stack(nextStackId++, key, recorded.isTruncated());
            makeRoom(stack.bytes());
            stacks.put(key, stack);
        }
        writeIfMissing(stack);
        stack.usedNs = target.nowNs();
        return stack.id;
    }

    /** Writes the stacks that a reader may have samples of, and no definition. */
    void renew() {
        KeptHistory kept = target.keptHistory();
        if (kept.allAfterNs() != allAfterNs) {
            allAfterNs = kept.allAfterNs();
            for (Stack stack : stacks.values()) {
                if (stack.usedNs + WRITE_LAG_NS >= kept.noneBeforeNs()) {
                    writeIfMissing(stack);
                }
            }
        }
    }

    /** How many frames JFR's parser has handed over since {@link #forgetParsed}. It keeps them all. */
    long parsedFrames() {
        return framesConverted;
    }

    void forgetParsed() {
        converted.clear();
        methodNames.clear();
        framesConverted = 0;
    }

    private List<Frame> convert(RecordedStackTrace recorded) {
        List<Frame> found = new ArrayList<>();
        for (RecordedFrame frame : recorded.getFrames()) {
            framesConverted++;
            RecordedMethod method = frame.getMethod();
            String name = method == null
                    ? "?"
                    : methodNames.computeIfAbsent(method, m -> m.isHidden() ? "" : StackText.nameOf(m, "."));
            if (!name.isEmpty()) {
                found.add(frames.computeIfAbsent(
                        new Location(name, Math.max(0, frame.getLineNumber())),
                        at -> new Frame(new FrameEvent(nextFrameId++, at.method(), at.line()))));
            }
        }
        return List.copyOf(found);
    }

    private void makeRoom(long needed) {
        bytes += needed;
        for (Iterator<Stack> leastRecent = stacks.values().iterator(); bytes > maxBytes && leastRecent.hasNext(); ) {
            bytes -= leastRecent.next().bytes();
            leastRecent.remove();
        }
    }

    private void writeIfMissing(Stack stack) {
        if (stack.wholeSinceNs > allAfterNs) {
            return;
        }
        long nowNs = target.nowNs();
        long earliestNs = nowNs;
        for (Frame frame : stack.frames) {
            if (frame.writtenNs <= allAfterNs) {
                frame.writtenNs = nowNs;
                frameEvent.emit(frame.event);
            }
            earliestNs = Math.min(earliestNs, frame.writtenNs);
        }
        if (stack.writtenNs <= allAfterNs) {
            stack.writtenNs = nowNs;
            int[] ids = stack.frames.stream()
                    .mapToInt(frame -> frame.event.frame_id())
                    .toArray();
            stackEvent.emit(new StackEvent(stack.id, ids, stack.truncated));
        }
        stack.wholeSinceNs = Math.min(earliestNs, stack.writtenNs);
    }
}
