package dev.ringmark.agent.weaving;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens packages to the agent alone. The service gains no access that it did not have. */
public record PackageOpener(Instrumentation instrumentation) {
    /**
     * A string, since the class must not be loaded before it is defined. The build relocates this name with the class.
     */
    private static final String BRIDGE = "dev.ringmark.agent.weaving.Bridge";

    public Field open(Field field) {
        openPackageOf(field.getDeclaringClass());
        field.setAccessible(true);
        return field;
    }

    /**
     * Does nothing if an earlier agent defined it. Appending to the boot class path instead would make the JVM warn.
     */
    public void defineBridge() throws IOException {
        if (isBridgeVisibleTo(null)) {
            return;
        }
        try (InputStream file = PackageOpener.class.getResourceAsStream("/" + BRIDGE.replace('.', '/') + ".class")) {
            openPackageOf(Object.class);
            MethodHandles.Lookup javaLang = MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
            javaLang.ensureInitialized(
                    javaLang.defineClass(Objects.requireNonNull(file).readAllBytes()));
        } catch (IllegalAccessException | LinkageError e) {
            if (!isBridgeVisibleTo(null)) {
                throw new IOException("cannot define " + BRIDGE + ": " + e, e);
            }
        }
    }

    public static boolean isBridgeVisibleTo(@Nullable ClassLoader loader) {
        try {
            Class.forName(BRIDGE, false, loader);
            return true;
        } catch (ClassNotFoundException | SecurityException e) {
            return false;
        }
    }

    public void openPackageOf(Class<?> type) {
        Module agent = PackageOpener.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), agent)) {
            Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(agent));
            instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        }
    }
}
