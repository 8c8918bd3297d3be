package dev.ringmark.decoder;

/** There is no trace that can be read. The message is meant for the user. */
public final class TraceException extends Exception {
    private static final long serialVersionUID = 1;

    public TraceException(String message) {
        super(message);
    }
}
