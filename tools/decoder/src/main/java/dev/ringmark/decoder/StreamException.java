package dev.ringmark.decoder;

/** A stream cannot be decoded at its current position. It ends as a {@link Damage}, so it takes no stack trace. */
final class StreamException extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Kind {
        /** The bytes contradict the metadata. */
        INVALID,
        /** More bytes are needed than the packet or the file has. */
        OVERRUN,
        /** The file cannot be read, so there is no use in looking for a later packet. */
        FILE_FAILED
    }

    private final Kind kind;

    StreamException(String problem) {
        this(Kind.INVALID, problem);
    }

    StreamException(Kind kind, String problem) {
        super(problem, null, false, false);
        this.kind = kind;
    }

    Kind kind() {
        return kind;
    }

    String problem() {
        return String.valueOf(getMessage());
    }
}
