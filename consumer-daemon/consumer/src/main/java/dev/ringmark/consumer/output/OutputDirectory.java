package dev.ringmark.consumer.output;

import dev.ringmark.format.TraceMetadata;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The directory that the user named for traces. Each recording adds a directory of its own to it. */
public final class OutputDirectory {
    private static final byte[] CTF_TEXT = "/* CTF 1".getBytes(StandardCharsets.US_ASCII);

    private OutputDirectory() {}

    /** Creates the directory if need be, and checks that a trace written there could be found again. */
    public static void prepare(Path directory) throws IOException {
        try {
            for (Path above = directory.toAbsolutePath().normalize(); above != null; above = above.getParent()) {
                if (isTrace(above)) {
                    throw new IOException(above + " is itself a trace, and readers skip a trace inside another");
                }
            }
            PrivateFiles.createDirectories(directory);
            if (!Files.isWritable(directory)) {
                throw new IOException("it is not writable");
            }
        } catch (IOException e) {
            throw new IOException("cannot record to " + directory + ": " + PrivateFiles.describe(e), e);
        }
    }

    private static boolean isTrace(Path directory) throws IOException {
        Path metadata = directory.resolve(TraceMetadata.FILE_NAME);
        if (!Files.isRegularFile(metadata) || !Files.isReadable(metadata)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(metadata)) {
            return Arrays.equals(in.readNBytes(CTF_TEXT.length), CTF_TEXT);
        }
    }
}
