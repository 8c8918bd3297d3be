package dev.ringmark.format;

/** Why a selected event is not in the trace. Codes and labels are stored, so they never change. */
public enum LossCause {
    /** Every ring was full or held by another writer. */
    RINGS_FULL(0, "rings_full"),
    /** The event is larger than any packet. */
    TOO_LARGE(1, "too_large"),
    /** The arguments do not fit the format, or one's {@code toString} threw. */
    BAD_ARGUMENTS(2, "bad_arguments"),
    /** The writer failed part way, as on a stack overflow. */
    WRITER_FAILED(3, "writer_failed"),
    /** The run directory had no room for the event's declaration. */
    UNDECLARED(4, "undeclared"),
    /** The consumer could not write the packet, or refused it as damaged. */
    NOT_WRITTEN(5, "not_written"),
    /** A flight recorder wrote over it before this snapshot. */
    OVERWRITTEN(6, "overwritten"),
    /** Skipped by sampling. */
    SAMPLED_OUT(7, "sampled_out"),
    /** Skipped by a rate limit. */
    RATE_LIMITED(8, "rate_limited"),
    /** It was written, and then somebody deleted, moved or replaced its file while the recording ran. */
    DELETED(9, "deleted"),
    /** The kernel's buffer had no room for a context switch, since the consumer was behind. */
    KERNEL_DROPPED(10, "kernel_dropped");

    private final int code;
    private final String label;

    LossCause(int code, String label) {
        this.code = code;
        this.label = label;
    }

    /** Whether the recording asked for such events to be left out. They are counted apart from losses. */
    public boolean isSkip() {
        return this == SAMPLED_OUT || this == RATE_LIMITED;
    }

    public int code() {
        return code;
    }

    public String label() {
        return label;
    }
}
