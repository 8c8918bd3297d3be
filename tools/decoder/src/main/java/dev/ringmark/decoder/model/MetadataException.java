package dev.ringmark.decoder.model;

/** Metadata is wrong, or uses something that this reader does not support. The message does not name the file. */
public class MetadataException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MetadataException(String message) {
        super(message);
    }

    public MetadataException(int line, String message) {
        super("line " + line + ": " + message);
    }
}
