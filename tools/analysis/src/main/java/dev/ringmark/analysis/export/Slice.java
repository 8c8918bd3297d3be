package dev.ringmark.analysis.export;

/**
 * A span as a viewer shows it. Times count from the encoder's origin.
 *
 * @param endNs {@link #UNFINISHED} if it never ended
 * @param nested whether it nests with the thread's other slices; if not it needs a track of its own
 * @param arguments from {@link TimelineEncoder#takeArguments}
 * @param outcome further arguments, which its end gave
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Slice(Track track, String name, long startNs, long endNs, boolean nested, byte[] arguments, byte[] outcome) {
    static final long UNFINISHED = -1;
}
