package dev.ringmark.cpu;

import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Loads the native library from the jar, unless that would make the JVM print a warning. */
public final class NativeLibrary {
    /** From this JDK on, loading a library without permission prints a warning. */
    public static final int FIRST_RESTRICTING_JDK = 24;

    private static boolean loaded;

    private NativeLibrary() {}

    /** Tries again after a failure, since a full disk may have room by now. */
    public static synchronized WriterPath load() {
        if (loaded) {
            return WriterPath.NATIVE;
        }
        String architecture = Platform.linuxArchitecture();
        if (architecture == null) {
            return WriterPath.OTHER_PLATFORM;
        }
        try (InputStream library = open(architecture)) {
            if (library == null) {
                return WriterPath.NOT_BUILT;
            } else if (!hasAccess()) {
                return WriterPath.NO_ACCESS;
            }
            unpackAndLoad(library);
            // Links the native methods now rather than on a writer's thread: linking runs Java code and takes locks.
            NativeCpu.number();
            NativeCpu.counter();
            if (NativeCpu.hasOrderedCounter()) {
                NativeCpu.orderedCounter();
            }
            loaded = true;
            return WriterPath.NATIVE;
        } catch (IOException | InvalidPathException e) {
            return WriterPath.NOT_UNPACKED;
        } catch (UnsatisfiedLinkError | SecurityException | IllegalCallerException e) {
            return WriterPath.NOT_LOADED;
        }
    }

    static @Nullable InputStream open(String architecture) {
        return NativeLibrary.class.getResourceAsStream("libringmark-" + architecture + ".so");
    }

    private static boolean hasAccess() {
        try {
            return Runtime.version().feature() < FIRST_RESTRICTING_JDK
                    || (boolean)
                            Module.class.getMethod("isNativeAccessEnabled").invoke(NativeLibrary.class.getModule());
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    /** Uses a new file name each time, because the JVM lets only one class loader load a given library file. */
    private static void unpackAndLoad(InputStream library) throws IOException {
        Path file = Path.of(System.getProperty("java.io.tmpdir"), "ringmark-" + Platform.randomId() + ".so")
                .toAbsolutePath();
        try {
            try (OutputStream out = Channels.newOutputStream(PrivateFiles.create(file))) {
                library.transferTo(out);
            }
            System.load(file.toString());
        } finally {
            var unused = file.toFile().delete();
        }
    }
}
