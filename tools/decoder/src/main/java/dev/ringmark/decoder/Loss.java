package dev.ringmark.decoder;

/**
 * Events that are missing between two times, in nanoseconds since 1970.
 *
 * @param packets whole packets that another tracer lost beside those events, with an unknown number in each
 * @param cause the label that the trace gives, such as {@code rings_full}; {@code discarded} if it gives none
 * @param skipped whether the recording left them out on purpose, which is not counted among the losses
 */
public record Loss(long events, long packets, String cause, long fromNs, long toNs, boolean skipped) {}
