package dev.ringmark.daemon.services;

import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RunDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The agent's jar at a path where a JVM can read it: as it is installed, or else as a copy that closing removes. */
final class VisibleJar implements AutoCloseable {
    /** Always the same, since a JVM adds each new path to its class path for good. */
    private static final String COPY = "ringmark-agent.jar";

    private static final Duration LOCK_WAIT = Duration.ofSeconds(60);

    private final Path path;
    private final FileLocks.@Nullable Held copyLock;

    private VisibleJar(Path path, FileLocks.@Nullable Held copyLock) {
        this.path = path;
        this.copyLock = copyLock;
    }

    /** The copy goes to the run directory, which is private, and writable even under a read-only root. */
    static VisibleJar provide(Path jar, @Nullable LinuxJvm jvm, RunDirectory run) throws IOException {
        if (jvm == null || canRead(jvm.view(), jar)) {
            return new VisibleJar(jar, null);
        }
        Path copy = run.path().resolve(COPY);
        if (copy.toString().contains("=")) {
            throw new IOException("a JVM cannot load " + copy + ", because of the = in its path");
        }
        FileLocks.Held lock = FileLocks.hold(run.path().resolve("agent-copy"), LOCK_WAIT.toNanos());
        if (lock == null) {
            throw new IOException("another command has been using " + copy + " for " + LOCK_WAIT.toSeconds() + " s");
        }
        VisibleJar visible = new VisibleJar(copy, lock);
        try {
            // Left by a command that was killed.
            Files.deleteIfExists(copy);
            try (FileChannel file = PrivateFiles.create(copy)) {
                PrivateFiles.writeFully(file, ByteBuffer.wrap(Files.readAllBytes(jar)), 0);
            }
            return visible;
        } catch (IOException e) {
            visible.close();
            throw new IOException("cannot copy the agent to its " + copy + ": " + PrivateFiles.describe(e), e);
        }
    }

    String path() {
        return path.toString();
    }

    @Override
    public void close() throws IOException {
        if (copyLock != null) {
            try (copyLock) {
                Files.deleteIfExists(path);
            }
        }
    }

    private static boolean canRead(ProcessView view, Path jar) {
        if (!view.sees(jar)) {
            return false;
        }
        try {
            FileChannel.open(view.path(jar.toString())).close();
            return true;
        } catch (IOException denied) {
            return false;
        }
    }
}
