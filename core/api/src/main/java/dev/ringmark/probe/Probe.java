package dev.ringmark.probe;

/** Code that is called for the events of any marker or tracepoint, without knowing the service's classes. */
@FunctionalInterface
public interface Probe {
    /** Runs on the emitting thread, so calls may be concurrent. What it throws is caught and reported once. */
    void onEvent(Event event);
}
