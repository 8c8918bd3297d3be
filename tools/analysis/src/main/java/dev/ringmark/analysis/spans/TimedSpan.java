package dev.ringmark.analysis.spans;

/** Anything that stands for one span. */
public interface TimedSpan {
    long startNs();

    long durationNs();
}
