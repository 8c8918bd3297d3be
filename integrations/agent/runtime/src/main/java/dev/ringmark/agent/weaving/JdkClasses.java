package dev.ringmark.agent.weaving;

import dev.ringmark.filter.methods.MethodSelector;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the JDK's classes that selectors name, loaded or not. They are loaded before probing begins: to transform one
 * while it loads, the agent might need that very class.
 */
public final class JdkClasses {
    private static final String SUFFIX = ".class";

    private static final Map<String, ResolvedModule> MODULES_BY_PACKAGE = modulesByPackage();

    private JdkClasses() {}

    public static boolean contains(String className) {
        return moduleOf(className) != null;
    }

    /** Shows the files of all classes in the modules of these, where the JDK keeps their implementations. */
    public static void forEachBeside(List<String> classNames, BiConsumer<String, byte[]> action) throws IOException {
        Set<ResolvedModule> modules = new HashSet<>();
        for (String className : classNames) {
            ResolvedModule module = moduleOf(className);
            if (module == null || !modules.add(module)) {
                continue;
            }
            try (ModuleReader reader = module.reference().open()) {
                for (String name : classesIn(reader)) {
                    try (InputStream file =
                            reader.open(name.replace('.', '/') + SUFFIX).orElseThrow()) {
                        action.accept(name, file.readAllBytes());
                    }
                }
            }
        }
    }

    public static List<String> namedBy(List<MethodSelector> selectors) throws IOException {
        List<String> starts = selectors.stream()
                .filter(selector -> !selector.excludes() && !selector.type().isAnnotation())
                .map(selector -> selector.type().glob().start())
                .filter(start -> start.indexOf('.') > 0)
                .toList();
        List<String> names = new ArrayList<>();
        for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
            if (ProbeExclusions.isJdk(ModuleLayer.boot().findLoader(module.name())) && hasPackageFor(module, starts)) {
                try (ModuleReader reader = module.reference().open()) {
                    classesIn(reader).stream()
                            .filter(name -> starts.stream().anyMatch(name.replace('$', '.')::startsWith))
                            .forEach(names::add);
                }
            }
        }
        return names;
    }

    /** Loads the class without initializing it. */
    public static void load(String name) {
        try {
            Class.forName(name, false, ClassLoader.getPlatformClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // Then the service cannot call it either.
        }
    }

    private static List<String> classesIn(ModuleReader reader) throws IOException {
        try (Stream<String> files = reader.list()) {
            return files.filter(file -> file.endsWith(SUFFIX))
                    .map(file ->
                            file.substring(0, file.length() - SUFFIX.length()).replace('/', '.'))
                    .toList();
        }
    }

    private static @Nullable ResolvedModule moduleOf(String className) {
        return MODULES_BY_PACKAGE.get(className.substring(0, Math.max(0, className.lastIndexOf('.'))));
    }

    private static Map<String, ResolvedModule> modulesByPackage() {
        Map<String, ResolvedModule> modules = new HashMap<>();
        for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
            if (ProbeExclusions.isJdk(ModuleLayer.boot().findLoader(module.name()))) {
                module.reference().descriptor().packages().forEach(name -> modules.put(name, module));
            }
        }
        return modules;
    }

    private static boolean hasPackageFor(ResolvedModule module, List<String> starts) {
        for (String name : module.reference().descriptor().packages()) {
            for (String start : starts) {
                if (name.startsWith(start) || start.startsWith(name + ".")) {
                    return true;
                }
            }
        }
        return false;
    }
}
