package dev.ringmark.fuzz;

import dev.ringmark.analysis.print.TextPrinter;
import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.TraceException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Any bytes as a metadata file are either read or refused with a message. */
public final class MetadataFuzzer {
    private MetadataFuzzer() {}

    public static void fuzzerTestOneInput(byte[] metadata) throws IOException {
        Path trace = Scratch.trace(metadata, new byte[0]);
        try (EventCursor cursor = EventCursor.open(List.of(trace), damage -> {})) {
            TextPrinter.print(cursor, OutputStream.nullOutputStream());
        } catch (TraceException refused) {
            Objects.requireNonNull(refused.getMessage());
        }
    }
}
