package dev.ringmark.decoder.files;

import dev.ringmark.decoder.Damage;

/** A stream cannot be decoded at its current position. It is reported as a {@link Damage}, so it has no stack trace. */
public final class StreamException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** The bytes contradict the metadata. */
        INVALID,
        /** More bytes are needed than the packet or the file has. */
        OVERRUN,
        /** The file cannot be read, so there is no use in looking for a later packet. */
        FILE_FAILED
    }

    private final Kind kind;

    public StreamException(String problem) {
        this(Kind.INVALID, problem);
    }

    public StreamException(Kind kind, String problem) {
        super(problem, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    public String problem() {
        return String.valueOf(getMessage());
    }
}
