package dev.ringmark.cpu;

import dev.ringmark.format.WriterPath;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Loads the native library from the jar, unless that would make the JVM print a warning. */
public final class NativeLibrary {
    /** From this JDK on, loading a library without permission prints a warning. */
    public static final int FIRST_RESTRICTING_JDK = 24;

    /** The first content and the size of {@code class_name} in {@code cpu.c}. */
    private static final String NAME_PLACEHOLDER = "<the name of NativeCpu>";

    private static final int NAME_BYTES = 512;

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
            WriterPath path = unpackAndLoad(boundToNativeCpu(library.readAllBytes()));
            loaded = path == WriterPath.NATIVE;
            return path;
        } catch (IOException | InvalidPathException e) {
            return WriterPath.NOT_UNPACKED;
        } catch (LinkageError | SecurityException | IllegalCallerException e) {
            return WriterPath.REFUSED;
        }
    }

    static @Nullable InputStream open(String architecture) {
        String name = "libringmark-" + architecture + ".so";
        InputStream beside = NativeLibrary.class.getResourceAsStream(name);
        // Some tools relocate classes and leave resources. They also rewrite any constant that spells the package.
        return beside != null
                ? beside
                : NativeLibrary.class.getResourceAsStream(String.join("/", "", "dev", "ringmark", "cpu", name));
    }

    /** Writes in the name of the class whose methods the library registers when it is loaded. */
    private static byte[] boundToNativeCpu(byte[] library) {
        int start = new String(library, StandardCharsets.ISO_8859_1).indexOf(NAME_PLACEHOLDER);
        byte[] name = NativeCpu.class.getName().replace('.', '/').getBytes(StandardCharsets.UTF_8);
        if (start < 0 || name.length >= NAME_BYTES) {
            throw new UnsatisfiedLinkError("the library has no room for the name of " + NativeCpu.class);
        }
        System.arraycopy(Arrays.copyOf(name, NAME_BYTES), 0, library, start, NAME_BYTES);
        return library;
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
    private static WriterPath unpackAndLoad(byte[] library) throws IOException {
        Path file = Path.of(System.getProperty("java.io.tmpdir"), "ringmark-" + Platform.randomId() + ".so")
                .toAbsolutePath();
        try {
            try (OutputStream out = Channels.newOutputStream(PrivateFiles.create(file))) {
                out.write(library);
            }
            System.load(file.toString());
            return WriterPath.NATIVE;
        } catch (UnsatisfiedLinkError e) {
            // The linker's text depends on the C library and the locale. But on a noexec mount no file is executable.
            return file.toFile().setExecutable(true) && !Files.isExecutable(file)
                    ? WriterPath.NOT_LOADED
                    : WriterPath.REFUSED;
        } finally {
            var unused = file.toFile().delete();
        }
    }
}
