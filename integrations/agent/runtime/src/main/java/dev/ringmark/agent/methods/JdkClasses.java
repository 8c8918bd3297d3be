package dev.ringmark.agent.methods;

import dev.ringmark.filter.methods.MethodSelector;
import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the JDK's classes that selectors name, loaded or not. They are loaded before probing begins: to transform one
 * while it loads, the agent might need that very class.
 */
final class JdkClasses {
    private static final String SUFFIX = ".class";

    private JdkClasses() {}

    static List<String> namedBy(List<MethodSelector> selectors) throws IOException {
        List<String> starts = selectors.stream()
                .filter(selector -> !selector.excludes() && !selector.type().isAnnotation())
                .map(selector -> selector.type().glob().start())
                .filter(start -> start.indexOf('.') > 0)
                .toList();
        List<String> names = new ArrayList<>();
        for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
            if (ProbeExclusions.isJdk(ModuleLayer.boot().findLoader(module.name())) && hasPackageFor(module, starts)) {
                try (ModuleReader reader = module.reference().open();
                        Stream<String> files = reader.list()) {
                    files.filter(file -> file.endsWith(SUFFIX))
                            .map(file -> file.substring(0, file.length() - SUFFIX.length())
                                    .replace('/', '.'))
                            .filter(name -> starts.stream().anyMatch(name.replace('$', '.')::startsWith))
                            .forEach(names::add);
                }
            }
        }
        return names;
    }

    /** Loads the class without initializing it. */
    static void load(String name) {
        try {
            Class.forName(name, false, ClassLoader.getPlatformClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // Then the service cannot call it either.
        }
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
