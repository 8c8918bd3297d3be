package dev.ringmark.daemon.process;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The C library's functions that Java lacks, on 64-bit Linux. Call {@link #load} first. After a result of -1,
 * {@link Native#getLastError} has the cause.
 */
public final class Libc {
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int ESRCH = 3;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EINVAL = 22;
    public static final int EMFILE = 24;
    public static final int ENOSYS = 38;

    public static final int PROT_READ_WRITE = 3;
    public static final int MAP_SHARED = 1;

    private static boolean isLoaded;

    private Libc() {}

    public static synchronized void load() throws IOException {
        if (isLoaded) {
            return;
        }
        try {
            // Without this JNA runs ldconfig, to find libraries that nothing here loads.
            System.getProperties().putIfAbsent("jna.platform.library.path", "");
            Native.register(Libc.class, NativeLibrary.getProcess());
            isLoaded = true;
        } catch (LinkageError e) {
            throw new IOException(
                    "cannot load JNA's native library: " + e.getMessage()
                            + "; set XDG_CACHE_HOME to a writable directory that allows programs",
                    e);
        }
    }

    /** Returns the call's result unless it failed. */
    static int check(String call, long result) throws IOException {
        if (result < 0) {
            throw new IOException(call + ": " + strerror(Native.getLastError()));
        }
        return (int) result;
    }

    /** With the arguments of {@code perf_event_open}, for which the C library has no function. */
    public static native long syscall(long number, byte[] attributes, long thread, long cpu, long group, long flags);

    /** With those of {@code setgroups}. */
    static native long syscall(long number, long count, int[] groups);

    /** With those of {@code setresuid} and {@code setresgid}. */
    static native long syscall(long number, long real, long effective, long saved);

    public static native int ioctl(int descriptor, long request, long argument);

    public static native long read(int descriptor, long[] into, long bytes);

    public static native int close(int descriptor);

    public static native long mmap(long address, long bytes, int protection, int flags, int descriptor, long offset);

    public static native int munmap(Pointer address, long bytes);

    public static native int getpagesize();

    public static native String strerror(int error);

    static native int kill(int pid, int signal);

    static native int open(String path, int flags);

    static native int unshare(int flags);

    static native int setns(int descriptor, int kind);

    static native int fchdir(int descriptor);

    static native int chroot(String path);

    static native int capset(int[] header, int[] sets);

    static native Pointer newlocale(int categories, String name, @Nullable Pointer base);

    static native Pointer uselocale(Pointer locale);
}
