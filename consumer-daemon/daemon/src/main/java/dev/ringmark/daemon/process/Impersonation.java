package dev.ringmark.daemon.process;

import static dev.ringmark.daemon.process.Libc.check;

import dev.ringmark.os.Platform;
import java.io.IOException;
import java.util.Arrays;

/** Gives the calling thread, and no other, the files and rights of another process. Call {@link Libc#load} first. */
public final class Impersonation {
    private static final int O_RDONLY_CLOEXEC = 0x80000;
    private static final int CLONE_FS = 0x200;
    private static final int CLONE_NEWNS = 0x20000;
    private static final int CAPABILITY_VERSION_3 = 0x20080522;
    private static final long UNCHANGED = -1;

    private Impersonation() {}

    /** In any other locale, the text of an error makes glibc load files and libraries by their paths. */
    public static void useCLocale() {
        Libc.uselocale(Libc.newlocale(0, "C", null));
    }

    /** Takes that process's root directory and mounts. */
    public static void enterFilesOf(LinuxProcess process) throws IOException {
        int root = check("open", Libc.open(process.entry("root").toString(), O_RDONLY_CLOEXEC));
        try {
            check("unshare", Libc.unshare(CLONE_FS));
            int mounts = check("open", Libc.open(process.entry("ns/mnt").toString(), O_RDONLY_CLOEXEC));
            // The root alone gives the view, so this may fail. It keeps the mounts when their container ends.
            Libc.setns(mounts, CLONE_NEWNS);
            Libc.close(mounts);
            check("fchdir", Libc.fchdir(root));
            check("chroot", Libc.chroot("."));
        } finally {
            Libc.close(root);
        }
    }

    /**
     * Sets the effective ids. The real ones stay, so that user cannot signal or trace this process. These are raw
     * system calls, since the C library's functions change every thread.
     */
    public static void actAs(long user, long group, long[] groups) throws IOException {
        String architecture = Platform.linuxArchitecture();
        if (architecture == null) {
            throw new IOException("acting as another user needs x86-64 or AArch64; run this command as that user");
        }
        boolean x86 = architecture.equals("x86_64");
        int[] ids = Arrays.stream(groups).mapToInt(id -> (int) id).toArray();
        check("setgroups", Libc.syscall(x86 ? 116 : 159, ids.length, Arrays.copyOf(ids, ids.length + 1)));
        check("setresgid", Libc.syscall(x86 ? 119 : 149, UNCHANGED, group, UNCHANGED));
        check("setresuid", Libc.syscall(x86 ? 117 : 147, UNCHANGED, user, UNCHANGED));
    }

    /** Drops all others for good. */
    public static void keepCapabilities(long mask) throws IOException {
        int low = (int) mask;
        int high = (int) (mask >>> 32);
        // Effective, permitted and inheritable, for each half.
        check("capset", Libc.capset(new int[] {CAPABILITY_VERSION_3, 0}, new int[] {low, low, 0, high, high, 0}));
    }
}
