package dev.ringmark.daemon.record;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * Gives what root has written to the user who ran {@code sudo}. It does nothing for other users. Trees are handed over
 * only once finished, and from the leaves up, so root never works in a directory that it has given away.
 */
public final class SudoOwner {
    private final int user = id("SUDO_UID");
    private final int group = id("SUDO_GID");
    private final List<Path> newDirectories = new ArrayList<>();
    private final Path output;
    private final Consumer<String> problems;

    /** Create it before the output directory, of which it gives away only the part that does not exist yet. */
    public SudoOwner(Path output, Consumer<String> problems) {
        this.output = output.toAbsolutePath().normalize();
        this.problems = problems;
        for (Path above = this.output;
                above != null && Files.notExists(above, LinkOption.NOFOLLOW_LINKS);
                above = above.getParent()) {
            newDirectories.add(above);
        }
    }

    /** Call it once nothing more is written to the output directory. */
    public void handOver(Collection<Path> traces) {
        if (Platform.userId() != 0 || user <= 0 || group < 0) {
            return;
        }
        try {
            for (Path trace : traces) {
                giveTree(trace);
            }
            // A snapshot lies in a directory of its recording's, which may be new too.
            for (Path trace : traces) {
                giveTree(output.resolve(output.relativize(trace).getName(0)));
            }
            for (Path directory : newDirectories) {
                if (isRoots(directory)) {
                    give(directory);
                }
            }
        } catch (IOException e) {
            problems.accept("the trace stays root's: " + PrivateFiles.describe(e));
        }
    }

    private void giveTree(Path path) throws IOException {
        if (isRoots(path)) {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                for (Path entry : PrivateFiles.list(path)) {
                    giveTree(entry);
                }
            }
            give(path);
        }
    }

    /** False if retention has deleted it. */
    private static boolean isRoots(Path path) throws IOException {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS) && Platform.isOwnedByThisUser(path);
    }

    private void give(Path path) throws IOException {
        Files.setAttribute(path, "unix:gid", group, LinkOption.NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:uid", user, LinkOption.NOFOLLOW_LINKS);
    }

    /** Negative if it is not set. */
    private static int id(String variable) {
        try {
            return Integer.parseInt(System.getenv().getOrDefault(variable, ""));
        } catch (NumberFormatException unset) {
            return -1;
        }
    }
}
