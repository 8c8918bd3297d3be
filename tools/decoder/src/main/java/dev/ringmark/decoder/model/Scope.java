package dev.ringmark.decoder.model;

/** The structures that make up a packet and an event, in the order in which they are stored. */
public enum Scope {
    PACKET_HEADER("trace.packet.header."),
    PACKET_CONTEXT("stream.packet.context."),
    EVENT_HEADER("stream.event.header."),
    STREAM_EVENT_CONTEXT("stream.event.context."),
    EVENT_CONTEXT("event.context."),
    EVENT_FIELDS("event.fields.");

    /** What an absolute CTF 1.8 path to one of the scope's fields starts with. */
    public final String pathPrefix;

    Scope(String pathPrefix) {
        this.pathPrefix = pathPrefix;
    }
}
