package dev.ringmark.decoder.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the streams of one id have in common. A scope that is not declared is an empty structure.
 *
 * @param clock null if it has none, and in CTF 1.8, where the time stamps name it
 */
public record StreamClass(
        long id,
        @Nullable String clock,
        Type.Struct packetContext,
        Type.Struct eventHeader,
        Type.Struct eventContext,
        List<EventClass> events) {}
