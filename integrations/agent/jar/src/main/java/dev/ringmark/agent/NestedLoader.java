package dev.ringmark.agent;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the jar inside the agent's jar, from memory, so that Ringmark may be upgraded or removed under a running JVM.
 * This class loader sees the JDK's classes and none of the service's.
 */
final class NestedLoader extends ClassLoader {
    private static final String RUNTIME = "dev/ringmark/agent/ringmark-agent-runtime.jar";

    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> files = new HashMap<>();

    NestedLoader(File jar) throws IOException {
        super(platformLoader());
        try (ZipFile outer = new ZipFile(jar)) {
            ZipEntry runtime = outer.getEntry(RUNTIME);
            if (runtime == null) {
                throw new IOException(jar + " lacks " + RUNTIME);
            }
            try (ZipInputStream in = new ZipInputStream(outer.getInputStream(runtime))) {
                byte[] buffer = new byte[16_384];
                for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                    files.put(entry.getName(), readAll(in, buffer));
                }
            }
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] file = files.get(name.replace('.', '/') + ".class");
        if (file == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, file, 0, file.length, NestedLoader.class.getProtectionDomain());
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] file = files.get(name);
        return file == null ? null : new ByteArrayInputStream(file);
    }

    /** For {@link java.util.ServiceLoader}. */
    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
        byte[] file = files.get(name);
        return file == null
                ? Collections.emptyEnumeration()
                : Collections.enumeration(Collections.singleton(new URL("ringmark", "", -1, name, new InMemory(file))));
    }

    private static ClassLoader platformLoader() throws IOException {
        try {
            return (ClassLoader)
                    ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IOException("this JVM has no platform class loader", e);
        }
    }

    private static byte[] readAll(InputStream in, byte[] buffer) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            all.write(buffer, 0, count);
        }
        return all.toByteArray();
    }

    private static final class InMemory extends URLStreamHandler {
        private final byte[] file;

        InMemory(byte[] file) {
            this.file = file;
        }

        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(file);
                }
            };
        }
    }
}
