package dev.ringmark.consumer.zstd;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.ServiceLoader;

/** Makes zstd frames. Thread-safe. */
public interface Compressor {
    /** The tools' compressor, or {@link RawFrames} in a service that finishes a trace itself. */
    static Compressor find() throws IOException {
        Compressor found = ServiceLoader.load(Compressor.class, Compressor.class.getClassLoader())
                .findFirst()
                .orElse(RawFrames.INSTANCE);
        found.load();
        return found;
    }

    /** Loads the native library, which takes too long for the first frame of a busy recording. */
    default void load() throws IOException {}

    /** The parts of one frame that holds that content, whose size is {@code bytes}. The buffers are not consumed. */
    List<ByteBuffer> frame(List<ByteBuffer> content, int bytes);
}
