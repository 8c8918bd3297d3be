package dev.ringmark.cli.terminal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Tells a reader that has seen enough, as {@code head} has, from a real failure to write. */
public final class ClosedPipe {
    private ClosedPipe() {}

    /** Java gives only the system's message, in the user's language, so this breaks a pipe of its own to compare. */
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
