package dev.ringmark.decoder;

import java.nio.file.Path;

/**
 * Something that could not be read, and was skipped.
 *
 * @param offset the byte at which the damage starts, or {@link #WHOLE_FILE}
 */
public record Damage(Path file, long offset, String problem) {
    public static final long WHOLE_FILE = -1;

    /** The file, the offset and the problem, as a message for the user. */
    public String message() {
        return file + (offset == WHOLE_FILE ? "" : " at offset " + offset) + ": " + problem;
    }
}
