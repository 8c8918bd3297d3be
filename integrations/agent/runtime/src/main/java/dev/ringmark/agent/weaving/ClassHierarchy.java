package dev.ringmark.agent.weaving;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/**
 * Finds supertypes by name without loading them: the JVM shows a class to an agent before it loads that class's
 * supertypes. It reads each class file once. Thread-safe, and it holds no lock while it calls a class loader.
 */
public final class ClassHierarchy {
    private static final String OBJECT = "java.lang.Object";

    /** By the loader's unnamed module, which lives as long as the loader and cannot override {@code equals}. */
    private final Map<Module, Known> byLoader = new WeakHashMap<>();

    private final Known ofJdk = new Known();

    /** Nothing here refers to a class or a loader, so both can be unloaded. */
    private static final class Known {
        /** The superclass, and then the interfaces. */
        final Map<String, List<String>> parents = new ConcurrentHashMap<>();

        final Map<String, Optional<ClassOutline>> outlines = new ConcurrentHashMap<>();
    }

    /** Saves reading the class's file later. A generated class has none. */
    public void remember(String className, ClassReader file, ClassFiles files) {
        knownTo(files.loader()).parents.put(className, parentsIn(file));
    }

    public void remember(ClassOutline outline, ClassFiles files) {
        knownTo(files.loader()).outlines.put(outline.name(), Optional.of(outline));
    }

    public void remember(Class<?> loaded) {
        for (Class<?> type : lineageOf(loaded)) {
            List<String> parents = new ArrayList<>();
            if (type.isInterface()) {
                parents.add(OBJECT);
            }
            parentsOf(type).forEach(parent -> parents.add(parent.getName()));
            knownOf(type.getName(), loaded.getClassLoader()).parents.put(type.getName(), parents);
        }
    }

    /** The class, its superclasses from the nearest, and then all their interfaces. */
    public Set<String> lineageOf(String className, ClassFiles files) {
        Set<String> lineage = new LinkedHashSet<>();
        List<String> interfaces = new ArrayList<>();
        for (String type = className; lineage.add(type); ) {
            List<String> parents = parentsOf(type, files);
            if (!parents.isEmpty()) {
                type = parents.get(0);
                interfaces.addAll(parents.subList(1, parents.size()));
            }
        }
        for (int i = 0; i < interfaces.size(); i++) {
            if (lineage.add(interfaces.get(i))) {
                interfaces.addAll(parentsOf(interfaces.get(i), files));
            }
        }
        return lineage;
    }

    /** The class and all its supertypes, the nearer ones first. Reflection loads nothing for this. */
    public static Set<Class<?>> lineageOf(Class<?> loaded) {
        Set<Class<?>> lineage = new LinkedHashSet<>();
        List<Class<?>> found = new ArrayList<>(List.of(loaded));
        for (int i = 0; i < found.size(); i++) {
            if (lineage.add(found.get(i))) {
                found.addAll(parentsOf(found.get(i)));
            }
        }
        return lineage;
    }

    public static List<Class<?>> parentsOf(Class<?> loaded) {
        List<Class<?>> parents = new ArrayList<>(List.of(loaded.getInterfaces()));
        if (loaded.getSuperclass() != null) {
            parents.add(0, loaded.getSuperclass());
        }
        return parents;
    }

    /** Null if the class has no file and was not remembered. */
    public @Nullable ClassOutline outlineOf(String className, ClassFiles files) {
        Map<String, Optional<ClassOutline>> outlines = knownOf(className, files.loader()).outlines;
        Optional<ClassOutline> outline = outlines.get(className);
        if (outline == null) {
            ClassNode type = files.of(className).read(className, ClassReader.SKIP_FRAMES);
            outline = type != null
                    ? Optional.of(ClassOutline.of(type))
                    : inParentLoaders(files, known -> known.outlines.get(className), Optional.empty());
            outlines.putIfAbsent(className, outline);
        }
        return outline.orElse(null);
    }

    private List<String> parentsOf(String className, ClassFiles files) {
        Map<String, List<String>> all = knownOf(className, files.loader()).parents;
        List<String> parents = all.get(className);
        if (parents == null) {
            ClassReader file = files.of(className).open(className);
            parents = file != null
                    ? parentsIn(file)
                    : inParentLoaders(files, known -> known.parents.get(className), List.of());
            all.putIfAbsent(className, parents);
        }
        return parents;
    }

    private <T> T inParentLoaders(ClassFiles files, Function<Known, @Nullable T> lookup, T otherwise) {
        for (ClassLoader loader = files.loader(); loader != null; loader = loader.getParent()) {
            T found = lookup.apply(knownTo(loader));
            if (found != null) {
                return found;
            }
        }
        return otherwise;
    }

    private static List<String> parentsIn(ClassReader file) {
        List<String> parents = new ArrayList<>();
        if (file.getSuperName() != null) {
            parents.add(file.getSuperName().replace('/', '.'));
        }
        for (String name : file.getInterfaces()) {
            parents.add(name.replace('/', '.'));
        }
        return List.copyOf(parents);
    }

    private Known knownOf(String className, @Nullable ClassLoader loader) {
        return JdkClasses.contains(className) ? ofJdk : knownTo(loader);
    }

    private Known knownTo(@Nullable ClassLoader loader) {
        if (loader == null || ProbeExclusions.isJdk(loader)) {
            return ofJdk;
        }
        synchronized (byLoader) {
            return byLoader.computeIfAbsent(loader.getUnnamedModule(), first -> new Known());
        }
    }
}
