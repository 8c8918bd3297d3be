package dev.ringmark.daemon.kernel;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** The C library's functions, on 64-bit Linux. After a result of -1, {@link Native#getLastError} has the cause. */
final class Libc {
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int ESRCH = 3;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EINVAL = 22;
    static final int EMFILE = 24;
    static final int ENOSYS = 38;

    static final int PROT_READ_WRITE = 3;
    static final int MAP_SHARED = 1;

    static {
        // Without this JNA runs ldconfig, to find libraries that nothing here loads.
        System.getProperties().putIfAbsent("jna.platform.library.path", "");
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    private Libc() {}

    /** With the arguments of {@code perf_event_open}, for which the C library has no function. */
    static native long syscall(long number, byte[] attributes, long thread, long cpu, long group, long flags);

    static native int ioctl(int descriptor, long request, long argument);

    static native long read(int descriptor, long[] into, long bytes);

    static native int close(int descriptor);

    static native long mmap(long address, long bytes, int protection, int flags, int descriptor, long offset);

    static native int munmap(Pointer address, long bytes);

    static native int getpagesize();

    static native String strerror(int error);
}
