package dev.ringmark.daemon.view;

import dev.ringmark.daemon.process.LinuxProcess;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files of a process, by the paths that it uses and with no more rights than it has. */
public final class ProcessView {
    private static final long CAP_SETUID = 1L << 7;
    private static final long CAP_SYS_ADMIN = 1L << 21;

    private static final ProcessView OWN = new ProcessView(FileAccess.DIRECT, FileSystems.getDefault());

    /** Processes with equal rights and files share a view, so that their paths are equal. */
    private static final Map<String, ProcessView> SHARED = new HashMap<>();

    private final FileAccess access;
    private final FileSystem files;

    private ProcessView(FileAccess access, FileSystem files) {
        this.access = access;
        this.files = files;
    }

    /** The exception's message is a clause about the process, as in "it belongs to ...". */
    public static synchronized ProcessView of(LinuxProcess process) throws IOException {
        checkAllowed(process);
        boolean isOurs = process.userId() == Platform.userId();
        if (isOurs && process.sharesFiles()) {
            return OWN;
        }
        String key = List.of(
                        process.userId(),
                        process.groupId(),
                        Arrays.toString(process.groups()),
                        process.capabilities(),
                        Files.readSymbolicLink(process.entry("ns/mnt")),
                        Files.readAttributes(process.entry("root"), BasicFileAttributes.class)
                                .fileKey())
                .toString();
        ProcessView view = SHARED.get(key);
        if (view == null) {
            // The host's root has more rights than a container's root, so it never takes the unprivileged way.
            FileAccess access = isOurs && !has(CAP_SYS_ADMIN) ? new ProcRootAccess(process) : impersonate(process);
            view = new ProcessView(access, new ViewFileSystem(access));
            SHARED.put(key, view);
        }
        return view;
    }

    /** Throws, in the form of {@link #of}, if this process lacks the privilege to act as that one's user. */
    public static void checkAllowed(LinuxProcess process) throws IOException {
        if (process.userId() != Platform.userId() && !has(CAP_SETUID)) {
            throw new IOException("it belongs to the user with id " + process.userId()
                    + "; run this command as that user, or with sudo");
        }
    }

    /** Whether that path is of another user's or container's view, where paths that its files name mean nothing here. */
    public static boolean isForeign(Path path) {
        return path instanceof ViewPath;
    }

    public Path path(String absolute) throws IOException {
        try {
            return files.getPath(absolute);
        } catch (InvalidPathException e) {
            throw new IOException("cannot name the file " + absolute + " in this locale", e);
        }
    }

    /** Whether the process finds that same file at that path. */
    public boolean sees(Path file) {
        try {
            Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
            return Files.readAttributes(path(file.toString()), BasicFileAttributes.class)
                    .fileKey()
                    .equals(key);
        } catch (IOException missing) {
            return false;
        }
    }

    /** Keeps a directory of this view usable after the process, or its whole container, has ended. */
    public void retain(Path directory) throws IOException {
        access.retain(Path.of(directory.toString()));
    }

    /** The peer sees a connection from its own user and group. */
    public boolean connect(SocketChannel channel, Path socket) throws IOException {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(access.locate(Path.of(socket.toString())));
        return access.call(() -> channel.connect(address));
    }

    private static boolean has(long capability) throws IOException {
        return (LinuxProcess.current().capabilities() & capability) != 0;
    }

    private static FileAccess impersonate(LinuxProcess process) throws IOException {
        try {
            return ImpersonatingThread.of(process);
        } catch (IOException e) {
            throw new IOException("its user and file system cannot be taken on: " + PrivateFiles.describe(e), e);
        }
    }
}
