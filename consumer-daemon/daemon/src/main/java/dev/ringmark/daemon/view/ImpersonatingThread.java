package dev.ringmark.daemon.view;

import dev.ringmark.daemon.process.Impersonation;
import dev.ringmark.daemon.process.Libc;
import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A thread that has another process's user, groups, capabilities, mounts and root directory, all of which Linux keeps
 * for each thread. The kernel therefore resolves and checks its paths as it would that process's, links included. The
 * thread lasts as long as this process, whose other threads stay as they are.
 */
final class ImpersonatingThread implements FileAccess {
    /** The process may have put a FIFO or a hanging file system in the way. */
    private static final Duration LIMIT = Duration.ofSeconds(20);

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    private ImpersonatingThread() {}

    static ImpersonatingThread of(LinuxProcess process) throws IOException {
        Libc.load();
        String identity = process.identity();
        long user = process.userId();
        long group = process.groupId();
        long[] groups = process.groups();
        long capabilities = process.sharesNamespace("user")
                ? process.capabilities() & LinuxProcess.current().capabilities()
                : 0;
        boolean sharesFiles = process.sharesFiles();
        loadLibraries();

        ImpersonatingThread access = new ImpersonatingThread();
        Thread thread = new Thread(access::serve, "ringmark-as-" + process.pid());
        thread.setDaemon(true);
        thread.start();
        access.call(() -> {
            Impersonation.useCLocale();
            if (!sharesFiles) {
                Impersonation.enterFilesOf(process);
            }
            if (user != Platform.userId()) {
                Impersonation.actAs(user, group, groups);
            }
            Impersonation.keepCapabilities(capabilities);
            return true;
        });
        if (!process.hasIdentity(identity)) {
            throw new IOException("it has ended");
        }
        return access;
    }

    @Override
    public <T extends @Nullable Object> T call(Operation<T> operation) throws IOException {
        FutureTask<T> task = new FutureTask<>(operation::run);
        tasks.add(task);
        try {
            return task.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (TimeoutException e) {
            throw new IOException("a file operation in its file system took over " + LIMIT.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            task.cancel(false);
        }
    }

    private void serve() {
        try {
            while (true) {
                tasks.take().run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * The JDK opens jars and native libraries by path on first use. On that thread the paths would lead to the other
     * process's files, so every kind of operation runs once here.
     */
    private static void loadLibraries() {
        var unused = ImpersonatingThread.class.getResource("absent, so every jar is opened");
        Path absent = Path.of("/proc/self/absent");
        List<Operation<?>> operations = List.of(
                () -> Files.move(absent, absent, StandardCopyOption.ATOMIC_MOVE),
                () -> Files.readAttributes(Path.of("/"), "unix:uid"),
                () -> PrivateFiles.list(Path.of("/proc/self/ns")),
                () -> new File("/").getUsableSpace(),
                () -> {
                    FileChannel.open(Path.of("/proc/self/stat")).close();
                    try (SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX)) {
                        return socket.connect(UnixDomainSocketAddress.of(absent));
                    }
                });
        for (Operation<?> operation : operations) {
            try {
                operation.run();
            } catch (IOException expected) {
                // Its classes are initialized.
            }
        }
    }
}
