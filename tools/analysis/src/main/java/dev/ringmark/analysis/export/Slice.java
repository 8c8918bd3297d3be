package dev.ringmark.analysis.export;

/**
 * A span as a viewer shows it. Times count from the encoder's origin.
 *
 * @param endNs {@link #UNFINISHED} if it never ended
 * @param arguments from {@link TimelineEncoder#takeArguments}
 * @param outcome further arguments, which its end gave
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Slice(Track track, String name, long startNs, long endNs, Row row, byte[] arguments, byte[] outcome) {
    static final long UNFINISHED = -1;

    /** Where a viewer draws it. */
    enum Row {
        /** On its thread's row, where it nests with the other slices. */
        THREAD,
        /** With its thread, though it may stick out of a span there, since JFR's clock differs a little. */
        WAITS,
        /** On a row of its process that has its name. */
        OWN;

        static Row of(boolean nests) {
            return nests ? THREAD : OWN;
        }
    }
}
