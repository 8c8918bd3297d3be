package dev.ringmark.rundir;

import dev.ringmark.os.FileLocks;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The requests in a run directory. */
public final class RequestFiles {
    private static final String OWNER_SUFFIX = ".owner";

    /** Much longer than a command takes between creating its lock file and locking it. */
    private static final long STALE_MS = TimeUnit.MINUTES.toMillis(1);

    private final Path directory;

    RequestFiles(Path directory) {
        this.directory = directory;
    }

    public List<String> ids() throws IOException {
        List<String> ids = new ArrayList<>();
        for (Path file : PrivateFiles.list(directory)) {
            String id = file.getFileName().toString();
            if (RunDirectory.isPlainName(id)) {
                ids.add(id);
            }
        }
        Collections.sort(ids);
        return ids;
    }

    public Request read(String id) throws IOException {
        return Request.from(id, KeyValues.read(fileOf(id)));
    }

    /** Makes the request, or replaces the one with its id. */
    public void put(Request request) throws IOException {
        PrivateFiles.replace(fileOf(request.id()), request.toEntry().toText());
    }

    /** Makes a request that lasts only while the result is open and this process lives. Remove it before closing. */
    public FileLocks.Held putOwned(Request request) throws IOException {
        FileLocks.Held owner = FileLocks.hold(ownerOf(request.id()), TimeUnit.SECONDS.toNanos(1));
        if (owner == null) {
            throw new IOException("the request " + request.id() + " belongs to another process");
        }
        try {
            put(request);
            return owner;
        } catch (IOException e) {
            owner.close();
            Files.deleteIfExists(ownerOf(request.id()));
            throw e;
        }
    }

    /** Whether the command that made the request is alive and still holds its lock. */
    public boolean hasOwner(String id) throws IOException {
        return FileLocks.isHeld(ownerOf(id));
    }

    /** Whether the command that made it has died. A lock file that somebody deleted proves nothing. */
    public boolean isAbandoned(String id) throws IOException {
        return !hasOwner(id) && Files.exists(ownerOf(id));
    }

    /** False only when the request is known to be gone, so that a transient error stops no recording. */
    public boolean exists(String id) throws IOException {
        return !Files.notExists(fileOf(id));
    }

    /** Deletes the request, which makes the instances that record for it close their rings. */
    public void withdraw(String id) throws IOException {
        Files.deleteIfExists(fileOf(id));
    }

    /** Withdraws it, and deletes its owner's lock file too. */
    public void remove(String id) throws IOException {
        withdraw(id);
        Files.deleteIfExists(ownerOf(id));
    }

    /** Deletes what commands that were killed have left. */
    public void removeAbandoned() throws IOException {
        for (Path file : PrivateFiles.list(directory)) {
            String name = file.getFileName().toString();
            if (name.startsWith(".") && name.endsWith(OWNER_SUFFIX)) {
                String id = name.substring(1, name.length() - OWNER_SUFFIX.length());
                boolean old = System.currentTimeMillis() - file.toFile().lastModified() > STALE_MS;
                if (RunDirectory.isPlainName(id) && (old || exists(id)) && isAbandoned(id)) {
                    remove(id);
                }
            }
        }
    }

    private Path ownerOf(String id) throws IOException {
        return fileOf(id).resolveSibling("." + id + OWNER_SUFFIX);
    }

    private Path fileOf(String id) throws IOException {
        if (!RunDirectory.isPlainName(id)) {
            throw new IOException("\"" + id + "\" is not the id of a recording");
        }
        return directory.resolve(id);
    }
}
