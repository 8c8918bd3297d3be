package dev.ringmark.decoder.layout;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the metadata of a Ringmark trace says about the recording that it belongs to.
 *
 * @param writer stands for the loaded copy of Ringmark
 * @param recording the recording's id, which release 1.0.0 did not state
 * @param offsetNs what is added to a stored time to get nanoseconds since 1970
 * @param writerOffsetNs the same, without a relay's correction
 * @param cut whether it is marked as a selection from another trace
 */
public record TraceIdentity(
        String writer, UUID uuid, @Nullable String recording, long offsetNs, long writerOffsetNs, boolean cut) {}
