package dev.ringmark.analysis.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.ringmark.analysis.events.StackFrames;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers stacks so that they share their outer frames. Node 0 is the root, and a node comes after its parent. */
final class FrameTree {
    private static final String MORE = "[more frames]";

    private record Node(int parent, int frame) {}

    private final Json.Numbering<String> frames = new Json.Numbering<>();
    private final Map<Node, Integer> nodes = new LinkedHashMap<>();
    private final int maxNodes;
    private boolean overflowed;

    FrameTree(int maxNodes) {
        this.maxNodes = maxNodes;
    }

    /** Takes the frames from the outermost. When it is full, new stacks end where they leave the known ones. */
    int nodeOf(List<String> levels) {
        int node = 0;
        for (String level : levels) {
            boolean isFull = nodes.size() >= maxNodes;
            if (isFull && !(frames.all().contains(level) && nodes.containsKey(new Node(node, frames.of(level))))) {
                return rest(node);
            }
            node = child(node, level);
        }
        return node;
    }

    /** Stands for what a node called, where that does not fit. */
    int rest(int node) {
        overflowed = true;
        return child(node, MORE);
    }

    boolean overflowed() {
        return overflowed;
    }

    void write(JsonGenerator json) throws IOException {
        Json.array(json, "frames", frames.all(), frame -> json.writeString(Texts.name(frame)));
        // Neither a type, such as byte[], nor a label in brackets is the service's code.
        Json.array(
                json,
                "own",
                frames.all(),
                frame -> json.writeNumber(
                        StackFrames.isOwn(frame) && frame.contains(".") && !frame.contains("[") ? 1 : 0));
        Json.array(
                json,
                "up",
                nodes.entrySet(),
                node -> json.writeNumber(node.getValue() - node.getKey().parent()));
        Json.array(json, "frame", nodes.keySet(), node -> json.writeNumber(node.frame()));
    }

    private int child(int parent, String frame) {
        return nodes.computeIfAbsent(new Node(parent, frames.of(frame)), first -> nodes.size() + 1);
    }
}
