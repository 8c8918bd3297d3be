package dev.ringmark.rundir;

import dev.ringmark.os.DirectoryWatch;
import dev.ringmark.os.FileLocks;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The directory, private to one user, that holds requests for recordings and the rings of each instance. */
public final class RunDirectory {
    /** The variable that names the run directory. */
    public static final String DIR_VARIABLE = "RINGMARK_DIR";

    /** The variable through which a launched program inherits the id of the request that is meant for it. */
    public static final String TOKEN_VARIABLE = "RINGMARK_TOKEN";

    /** The directory of requests, within the run directory. */
    public static final String REQUESTS = "requests";

    static final String SMALLER_RINGS =
            "lower the buffer size (--buffer-size; RINGMARK_BUFFER_SIZE with RINGMARK_OUTPUT)";

    private static final String ADVICE = "; set " + DIR_VARIABLE + " to a directory of your own";
    private static final String DAEMON_LOCK = "daemon";
    private static final int MAX_ID_CHARS = 64;
    private static final long THIS_USER = -1;

    private final Path root;
    private final Path instances;

    private RunDirectory(Path root) {
        this.root = root;
        instances = root.resolve("instances");
    }

    /** Creates what is missing. Refuses a symbolic link, another user's directory and a world-writable one. */
    public static RunDirectory open(Path path) throws IOException {
        return open(path, true);
    }

    /** Opens that user's. Unless that is this user, the path's file system must act with that user's rights. */
    public static RunDirectory ofUser(Path path, long userId, boolean create) throws IOException {
        return open(path, create, userId);
    }

    private static RunDirectory open(Path path, boolean create) throws IOException {
        return open(path, create, THIS_USER);
    }

    private static RunDirectory open(Path path, boolean create, long userId) throws IOException {
        RunDirectory run = new RunDirectory(path.toAbsolutePath().normalize());
        try {
            claim(run.root, create, userId);
            claim(run.root.resolve(REQUESTS), create, userId);
            claim(run.instances, create, userId);
        } catch (IOException e) {
            throw new IOException("cannot use the run directory: " + PrivateFiles.describe(e) + ADVICE, e);
        }
        return run;
    }

    /** Opens the one that this process's system property or environment variable names, or the default. */
    public static RunDirectory openConfigured() throws IOException {
        return open(configured(), true);
    }

    /** Like {@link #openConfigured}, but a missing one counts as empty: created by root, it would lock its user out. */
    public static RunDirectory findConfigured() throws IOException {
        return open(configured(), false);
    }

    private static Path configured() {
        String configured = System.getProperty("ringmark.dir", "").strip();
        if (configured.isEmpty()) {
            configured = System.getenv().getOrDefault(DIR_VARIABLE, "").strip();
        }
        return configured.isEmpty() ? Platform.defaultRunDirectory() : Platform.path(configured);
    }

    public Path path() {
        return root;
    }

    public RequestFiles requests() {
        return new RequestFiles(root.resolve(REQUESTS));
    }

    /** Takes the daemon's lock, or returns null if another process still holds it after that time. */
    public FileLocks.@Nullable Held lockAsDaemon(long waitNs) throws IOException {
        return FileLocks.hold(root.resolve(DAEMON_LOCK), waitNs);
    }

    public boolean hasDaemon() throws IOException {
        return FileLocks.isHeld(root.resolve(DAEMON_LOCK));
    }

    public ErrorLog daemonErrors() {
        return new ErrorLog(root.resolve("daemon-errors"));
    }

    /** Held by whoever reads named requests in order to change them. Returns null if it stays taken that long. */
    public FileLocks.@Nullable Held lockNames(long waitNs) throws IOException {
        if (!Files.exists(root)) {
            throw new IOException("there is no recording: nothing has used the run directory " + root);
        }
        return FileLocks.hold(root.resolve("names"), waitNs);
    }

    /** Throws, with the figures, if the file system or the memory has no room for such rings. */
    public void checkRoom(RingPlan plan) throws IOException {
        long freeBytes = root.toFile().getUsableSpace();
        // A file system without a size limit reports a size of zero.
        if (freeBytes < plan.fileBytes() && root.toFile().getTotalSpace() > 0) {
            throw new IOException(
                    "cannot create rings in " + root + ": " + ByteSizes.format(plan.fileBytes()) + " needed, "
                            + ByteSizes.format(freeBytes) + " free; " + SMALLER_RINGS + " or set " + DIR_VARIABLE);
        }
        new MemoryLimits(Path.of("/")).check(plan.fileBytes());
    }

    /** Announces this process's instance, which counts as alive until it is closed or the process ends. */
    public LiveInstance createInstance(InstanceInfo info) throws IOException {
        return LiveInstance.create(instances.resolve(info.id()), info);
    }

    /** A watch that fires when an instance appears, disappears or creates a recording. */
    public DirectoryWatch watchInstances() {
        return new DirectoryWatch(instances);
    }

    /** Living and dead. */
    public List<InstanceDirectory> instances() throws IOException {
        return instancesIn(instances);
    }

    static List<InstanceDirectory> instancesIn(Path instances) throws IOException {
        List<InstanceDirectory> found = new ArrayList<>();
        for (Path entry : PrivateFiles.list(instances)) {
            if (!entry.getFileName().toString().startsWith(".")
                    && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                found.add(new InstanceDirectory(entry));
            }
        }
        return found;
    }

    /** Removes what killed processes have left, except rings. */
    public void sweep() throws IOException {
        requests().removeAbandoned();
        for (Path entry : PrivateFiles.list(instances)) {
            InstanceDirectory instance = new InstanceDirectory(entry);
            boolean draft = instance.id().startsWith(".");
            long ageMs = System.currentTimeMillis() - entry.toFile().lastModified();
            if (entry.toFile().isDirectory()
                    && (draft ? ageMs > TimeUnit.MINUTES.toMillis(1) && !instance.isAlive() : instance.isDead())) {
                instance.removeIfDrained();
            }
        }
    }

    /** Up to 64 letters, digits, dots, hyphens and underscores, with a letter or digit first. */
    public static boolean isPlainName(String name) {
        boolean plain = !name.isEmpty() && name.length() <= MAX_ID_CHARS;
        for (int i = 0; plain && i < name.length(); i++) {
            char c = name.charAt(i);
            plain = (c < 0x80 && Character.isLetterOrDigit(c)) || (i > 0 && "-_.".indexOf(c) >= 0);
        }
        return plain;
    }

    private static void claim(Path directory, boolean create, long userId) throws IOException {
        if (!create && Files.notExists(directory, LinkOption.NOFOLLOW_LINKS)) {
            return;
        } else if (!Files.isSymbolicLink(directory)) {
            PrivateFiles.createDirectories(directory);
        }
        if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException(directory + " is a symbolic link");
        }
        if (userId != THIS_USER) {
            Object owner = Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS);
            if (!owner.equals((int) userId)) {
                throw new IOException(directory + " belongs to another user, with the id " + owner);
            }
        } else if (!Platform.isOwnedByThisUser(directory)) {
            throw new IOException(directory + " belongs to another user, "
                    + Files.getOwner(directory).getName());
        }
        if (PrivateFiles.hasPosixPermissions(directory)
                && Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new IOException(directory + " can be written by any user");
        }
    }
}
