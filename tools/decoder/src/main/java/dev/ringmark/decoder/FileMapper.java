package dev.ringmark.decoder;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Lets a cursor read stream files through memory mappings, which the JDK alone cannot make past 2 GiB. */
public interface FileMapper {
    /** Maps nothing. */
    FileMapper NONE = (file, bytes) -> null;

    /** One file, which the cursor closes. */
    interface Mapping extends AutoCloseable {
        /** Fills the start of the array. The range lies within the size that {@link #map} was given. */
        void copy(long offset, byte[] into, int length) throws IOException;

        @Override
        void close();
    }

    /** Returns null to have the file read with system calls for now. The cursor then asks again at its next read. */
    @Nullable
    Mapping map(Path file, long bytes) throws IOException;
}
