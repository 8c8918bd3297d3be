package dev.ringmark.agent.auto;

import dev.ringmark.TraceId;

/** One request, as it goes from thread to thread. It refers to none of the service's objects. */
public class Request {
    private final TraceId id;

    public Request(TraceId id) {
        this.id = id;
    }

    public final TraceId id() {
        return id;
    }
}
