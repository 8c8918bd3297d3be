package dev.ringmark.rundir;

import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;

/** The directory, private to one user, that holds requests for recordings and the rings of each instance. */
public final class RunDirectory {
    /** The variable that names the run directory. */
    public static final String DIR_VARIABLE = "RINGMARK_DIR";

    /** The variable through which a launched program inherits the name of the recording that is meant for it. */
    public static final String TOKEN_VARIABLE = "RINGMARK_TOKEN";

    private static final String ADVICE = "; set " + DIR_VARIABLE + " to a directory of your own";

    private final Path root;
    private final Path requests;
    private final Path instances;

    private RunDirectory(Path root) {
        this.root = root;
        requests = root.resolve("requests");
        instances = root.resolve("instances");
    }

    /** Creates what is missing, and refuses a directory through which another user could read or plant files. */
    public static RunDirectory open(Path path) throws IOException {
        RunDirectory run = new RunDirectory(path.toAbsolutePath().normalize());
        try {
            claim(run.root);
            claim(run.requests);
            claim(run.instances);
        } catch (IOException e) {
            throw new IOException("cannot use the run directory: " + PrivateFiles.describe(e) + ADVICE, e);
        }
        return run;
    }

    public Path path() {
        return root;
    }

    public void putRequest(String recording, RecordingOptions options) throws IOException {
        PrivateFiles.replace(requestFile(recording), options.toEntry().toText());
    }

    public RecordingOptions readRequest(String recording) throws IOException {
        return RecordingOptions.from(Entry.read(requestFile(recording)));
    }

    /** False only when the request is known to be gone, so that a passing error stops no recording. */
    public boolean hasRequest(String recording) throws IOException {
        return !Files.notExists(requestFile(recording));
    }

    public void removeRequest(String recording) throws IOException {
        Files.deleteIfExists(requestFile(recording));
    }

    public void checkRoom(RingPlan plan) throws IOException {
        long freeBytes = root.toFile().getUsableSpace();
        // A file system without a size limit reports a size of zero.
        if (freeBytes < plan.fileBytes() && root.toFile().getTotalSpace() > 0) {
            throw new IOException("cannot create rings in " + root + ": " + ByteSizes.format(plan.fileBytes())
                    + " needed, " + ByteSizes.format(freeBytes)
                    + " free; lower the buffer size (--buffer-size; RINGMARK_BUFFER_SIZE"
                    + " with RINGMARK_OUTPUT) or set " + DIR_VARIABLE);
        }
    }

    /** Announces this process's instance, which counts as alive until it is closed or the process ends. */
    public LiveInstance createInstance(String id) throws IOException {
        return LiveInstance.create(instances.resolve(id));
    }

    public List<InstanceDirectory> instances() throws IOException {
        List<InstanceDirectory> found = new ArrayList<>();
        for (Path entry : PrivateFiles.list(instances)) {
            if (!entry.getFileName().toString().startsWith(".")) {
                found.add(new InstanceDirectory(entry));
            }
        }
        return found;
    }

    private Path requestFile(String recording) throws IOException {
        boolean plain = !recording.isEmpty() && recording.length() <= 64;
        for (int i = 0; plain && i < recording.length(); i++) {
            char c = recording.charAt(i);
            plain = c == '-' || c == '_' || (c < 0x80 && Character.isLetterOrDigit(c));
        }
        if (!plain) {
            throw new IOException("\"" + recording + "\" is not a recording's name: up to 64 letters, digits, - and _");
        }
        return requests.resolve(recording);
    }

    private static void claim(Path directory) throws IOException {
        if (!Files.isSymbolicLink(directory)) {
            PrivateFiles.createDirectories(directory);
        }
        if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException(directory + " is a symbolic link");
        }
        if (!Platform.isOwnedByThisUser(directory)) {
            throw new IOException(directory + " belongs to another user, "
                    + Files.getOwner(directory).getName());
        }
        if (PrivateFiles.hasPosixPermissions(directory)
                && Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new IOException(directory + " can be written by any user");
        }
    }
}
