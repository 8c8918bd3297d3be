package dev.ringmark.decoder.model;

import java.util.List;

/** What the streams of one id have in common. A scope that is not declared is an empty structure. */
public record StreamClass(
        long id,
        Type.Struct packetContext,
        Type.Struct eventHeader,
        Type.Struct eventContext,
        List<EventClass> events) {}
