package dev.ringmark.probe;

/**
 * Probes that attach themselves when their jar is on the class path. Name the class in
 * {@code META-INF/services/dev.ringmark.probe.ProbeModule}, or provide it from a module descriptor.
 */
public interface ProbeModule {
    /**
     * Called once, by the thread that first uses Ringmark. What it throws is reported, and other modules still load.
     */
    void install();
}
