package dev.ringmark.decoder.model;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that one trace's metadata declares.
 *
 * @param environment the {@code env} block, with integers in decimal
 * @param clocks by name
 */
public record TraceClass(
        boolean bigEndian,
        @Nullable UUID uuid,
        Type.Struct packetHeader,
        Map<String, String> environment,
        Map<String, ClockClass> clocks,
        List<StreamClass> streams) {}
