package dev.ringmark.agent.jvm;

import dev.ringmark.ring.ByteSizes;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reserves disk space for JFR's files. JFR aborts the JVM when it cannot write, even while it stops. */
final class JfrSpace {
    private static final long NEEDED_BYTES = 40 << 20;
    private static final long LOW_BYTES = 16 << 20;

    /** Most of what JFR's buffers hold. */
    private static final int RESERVE_BYTES = 8 << 20;

    private static final int FILL_BYTES = 64 << 10;

    private final File directory;

    /** The file is unlinked, so its space is freed even if the process is killed. */
    private final FileOutputStream reserve;

    private JfrSpace(File directory, FileOutputStream reserve) {
        this.directory = directory;
        this.reserve = reserve;
    }

    /** Throws, with the figures, if there is too little. */
    static JfrSpace reserve() throws IOException {
        File directory = repositoryParent();
        if (directory.getUsableSpace() < NEEDED_BYTES) {
            throw new IOException(describe(directory) + ", and JFR needs " + ByteSizes.format(NEEDED_BYTES));
        }
        Path file = Files.createTempFile(directory.toPath(), "ringmark-", ".reserve");
        JfrSpace space;
        try {
            space = new JfrSpace(directory, new FileOutputStream(file.toFile()));
        } finally {
            Files.delete(file);
        }
        try {
            byte[] zeros = new byte[FILL_BYTES];
            for (int filled = 0; filled < RESERVE_BYTES; filled += FILL_BYTES) {
                space.reserve.write(zeros);
            }
            return space;
        } catch (IOException e) {
            space.release();
            throw e;
        }
    }

    Path directory() {
        return directory.toPath();
    }

    /** Why JFR should stop now, or null. */
    @Nullable
    String shortage() {
        File used = repositoryParent();
        return used.getUsableSpace() < LOW_BYTES ? describe(used) : null;
    }

    void release() {
        try {
            reserve.close();
        } catch (IOException closedAnyway) {
            // The descriptor is released in any case.
        }
    }

    private static String describe(File directory) {
        return directory + " has " + ByteSizes.format(directory.getUsableSpace()) + " free";
    }

    /** JFR sets the property once it runs. Before that, only the JVM's options may name another place. */
    private static File repositoryParent() {
        String running = System.getProperty("jdk.jfr.repository");
        File parent = running == null ? null : new File(running).getParentFile();
        return parent != null ? parent : new File(System.getProperty("java.io.tmpdir"));
    }
}
