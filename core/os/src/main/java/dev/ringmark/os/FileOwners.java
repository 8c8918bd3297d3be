package dev.ringmark.os;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import org.jspecify.annotations.Nullable;

/** Who this process is to the file system, where {@code /proc} does not give its user id. */
final class FileOwners {
    private static @Nullable UserPrincipal ofNewFiles;
    private static @Nullable UserPrincipal user;

    private FileOwners() {}

    static boolean isThisUser(UserPrincipal owner) throws IOException {
        return owner.equals(user()) || owner.equals(ofNewFiles());
    }

    /** On Windows the new files of an elevated process belong to the administrators' group, and not to its user. */
    static synchronized UserPrincipal user() throws IOException {
        if (user == null) {
            UserPrincipal account = OperatingSystem.isWindows() ? account() : null;
            user = account == null ? ofNewFiles() : account;
        }
        return user;
    }

    private static @Nullable UserPrincipal account() {
        String name = ProcessHandle.current().info().user().orElse(null);
        try {
            return name == null
                    ? null
                    : FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(name);
        } catch (IOException domainUnreachable) {
            return null;
        }
    }

    private static synchronized UserPrincipal ofNewFiles() throws IOException {
        if (ofNewFiles == null) {
            Path file = Files.createTempFile("ringmark", null);
            try {
                ofNewFiles = Files.getOwner(file);
            } finally {
                Files.delete(file);
            }
        }
        return ofNewFiles;
    }
}
