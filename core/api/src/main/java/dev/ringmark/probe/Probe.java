package dev.ringmark.probe;

/** Code that is called for the events of any marker or tracepoint, without knowing the service's classes. */
@FunctionalInterface
public interface Probe {
    /** Runs on the emitting thread, and so on many at once. What it throws is reported once and goes no further. */
    void onEvent(Event event);
}
