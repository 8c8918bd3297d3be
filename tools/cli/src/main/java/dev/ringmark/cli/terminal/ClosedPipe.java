package dev.ringmark.cli.terminal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Tells a broken pipe, as when {@code head} has read enough, from a real failure to write. */
public final class ClosedPipe {
    private ClosedPipe() {}

    /** Java gives only the system's localized message, so this breaks a pipe of its own to get the text to compare. */
    public static boolean caused(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
        } catch (IOException brokenPipe) {
            if (Objects.equals(failure.getMessage(), brokenPipe.getMessage())) {
                return true;
            }
        }
        // Windows has several messages for it, and builds a Pipe from sockets.
        return String.valueOf(failure.getMessage()).contains("pipe");
    }
}
