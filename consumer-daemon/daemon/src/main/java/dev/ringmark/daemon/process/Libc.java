package dev.ringmark.daemon.process;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.ringmark.os.Platform;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** System calls that Java lacks. All but {@link #kill} change only the calling thread. */
public final class Libc {
    private static final int O_RDONLY_CLOEXEC = 0x80000;
    private static final int CLONE_FS = 0x200;
    private static final int CLONE_NEWNS = 0x20000;
    private static final int CAPABILITY_VERSION_3 = 0x20080522;
    private static final long UNCHANGED = -1;

    private final Functions c;

    interface Functions extends Library {
        int kill(int pid, int signal);

        int open(String path, int flags);

        int close(int descriptor);

        int unshare(int flags);

        int setns(int descriptor, int kind);

        int fchdir(int descriptor);

        int chroot(String path);

        int capset(int[] header, int[] sets);

        long syscall(long number, Object... arguments);

        Pointer newlocale(int categories, String name, @Nullable Pointer base);

        Pointer uselocale(Pointer locale);

        String strerror(int error);
    }

    private Libc(Functions c) {
        this.c = c;
    }

    public static Libc load() throws IOException {
        try {
            // Without this JNA runs ldconfig, to find libraries that nothing here loads.
            System.getProperties().putIfAbsent("jna.platform.library.path", "");
            return new Libc(Native.load(Functions.class));
        } catch (LinkageError e) {
            throw new IOException(
                    "cannot load JNA's native library: " + e.getMessage()
                            + "; set XDG_CACHE_HOME to a writable directory that allows programs",
                    e);
        }
    }

    /** Falls back to the shell where JNA has no place to unpack its library. */
    static void kill(long pid, int signal) throws IOException {
        Libc libc;
        try {
            libc = load();
        } catch (IOException noLibrary) {
            Process shell = new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + pid).start();
            if (shell.onExit().join().exitValue() != 0) {
                throw noLibrary;
            }
            return;
        }
        libc.check("kill", libc.c.kill(Math.toIntExact(pid), signal));
    }

    /** In any other locale, the text of an error makes glibc load files and libraries by their paths. */
    public void useCLocale() {
        c.uselocale(c.newlocale(0, "C", null));
    }

    /** Takes that process's root directory and mounts. */
    public void enterFilesOf(LinuxProcess process) throws IOException {
        int root = check("open", c.open(process.entry("root").toString(), O_RDONLY_CLOEXEC));
        try {
            check("unshare", c.unshare(CLONE_FS));
            int mounts = check("open", c.open(process.entry("ns/mnt").toString(), O_RDONLY_CLOEXEC));
            // The root alone gives the view, so this may fail. It keeps the mounts when their container ends.
            c.setns(mounts, CLONE_NEWNS);
            c.close(mounts);
            check("fchdir", c.fchdir(root));
            check("chroot", c.chroot("."));
        } finally {
            c.close(root);
        }
    }

    /**
     * Sets the effective ids. The real ones stay, so that user cannot signal or trace this process. These are raw
     * system calls, since the C library's functions change every thread.
     */
    public void actAs(long user, long group, long[] groups) throws IOException {
        String architecture = Platform.linuxArchitecture();
        if (architecture == null) {
            throw new IOException("acting as another user needs x86-64 or AArch64; run this command as that user");
        }
        boolean x86 = architecture.equals("x86_64");
        int[] ids = Arrays.stream(groups).mapToInt(id -> (int) id).toArray();
        check("setgroups", (int) c.syscall(x86 ? 116 : 159, (long) ids.length, Arrays.copyOf(ids, ids.length + 1)));
        check("setresgid", (int) c.syscall(x86 ? 119 : 149, UNCHANGED, group, UNCHANGED));
        check("setresuid", (int) c.syscall(x86 ? 117 : 147, UNCHANGED, user, UNCHANGED));
    }

    /** Drops all others for good. */
    public void keepCapabilities(long mask) throws IOException {
        int low = (int) mask;
        int high = (int) (mask >>> 32);
        // Effective, permitted and inheritable, for each half.
        check("capset", c.capset(new int[] {CAPABILITY_VERSION_3, 0}, new int[] {low, low, 0, high, high, 0}));
    }

    private int check(String call, int result) throws IOException {
        if (result < 0) {
            throw new IOException(call + ": " + c.strerror(Native.getLastError()));
        }
        return result;
    }
}
