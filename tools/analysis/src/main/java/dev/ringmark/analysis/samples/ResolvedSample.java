package dev.ringmark.analysis.samples;

import dev.ringmark.analysis.events.Sample;
import dev.ringmark.analysis.events.SampledStacks;
import java.util.ArrayList;
import java.util.List;

/** A sample with its stack. */
public record ResolvedSample(Sample sample, SampledStacks.Stack stack) {
    /**
     * The levels of a flame graph, from the outermost. They have no line numbers, so that a method is one bar. An
     * allocation ends in its type.
     */
    public List<String> levels() {
        List<String> frames = stack.frames();
        List<String> levels = new ArrayList<>(frames.size() + 2);
        if (frames.isEmpty() || stack.truncated()) {
            levels.add(frames.isEmpty() ? "[unknown]" : "[truncated]");
        }
        for (int i = frames.size() - 1; i >= 0; i--) {
            levels.add(withoutLine(frames.get(i)));
        }
        if (sample.type() != null) {
            levels.add(sample.type());
        }
        return levels;
    }

    private static String withoutLine(String frame) {
        int digits = frame.length();
        while (digits > 0 && Character.isDigit(frame.charAt(digits - 1))) {
            digits--;
        }
        return digits < frame.length() && frame.startsWith(":", digits - 1) ? frame.substring(0, digits - 1) : frame;
    }
}
