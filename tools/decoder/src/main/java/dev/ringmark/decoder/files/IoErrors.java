package dev.ringmark.decoder.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Describes I/O exceptions, whose own messages often give only the path. */
public final class IoErrors {
    private IoErrors() {}

    public static String describe(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied; run as the user who recorded it";
        }
        if (e instanceof NoSuchFileException) {
            return "it was deleted while it was being read";
        }
        return "cannot read it: " + (e instanceof FileSystemException named ? named.getReason() : e.getMessage());
    }
}
