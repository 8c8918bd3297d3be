package dev.ringmark.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.FileAttribute;
import java.util.List;

/** An access control list for a new file, in place of modes 600 and 700. */
record WindowsAccess(String name, List<AclEntry> value) implements FileAttribute<List<AclEntry>> {
    /** A directory hands it down to the files that other code creates there. */
    static FileAttribute<?> forThisUserOnly(boolean directory) throws IOException {
        AclEntry.Builder entry = AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(FileOwners.user())
                .setPermissions(AclEntryPermission.values());
        if (directory) {
            entry.setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT);
        }
        return new WindowsAccess("acl:acl", List.of(entry.build()));
    }

    /** Otherwise a run directory that an elevated process made would be another's to the same user's other processes. */
    static void takeOwnership(Path directory) {
        try {
            if (!Files.getOwner(directory).equals(FileOwners.user())) {
                Files.setOwner(directory, FileOwners.user());
            }
        } catch (IOException keepsNoOwners) {
            // As on FAT. Whoever needs to own it checks that.
        }
    }
}
