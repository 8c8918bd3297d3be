package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.ClassHierarchy;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.ProbeExclusions;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Weaves one recording's hooks into the classes of the libraries that fit, on whichever thread loads or retransforms them. */
final class HookTransformer implements ClassFileTransformer {
    private record Declared(Declarations library, Hook hook) {}

    private final List<Declarations> libraries;
    private final Map<String, List<Declared>> byType = new HashMap<>();
    private final Set<String> supertypes = new HashSet<>();
    private final Set<String> methodsOfSubtypes = new HashSet<>();
    private final ClassHierarchy hierarchy = new ClassHierarchy();
    private final Set<String> wovenClasses = ConcurrentHashMap.newKeySet();
    private final Set<String> wovenLibraries = new ConcurrentSkipListSet<>();
    private final HookProbes probes;
    private final ContextCopies copies;
    private final Consumer<String> warnings;

    HookTransformer(List<Declarations> libraries, HookProbes probes, ContextCopies copies, Consumer<String> warnings) {
        this.libraries = libraries;
        this.probes = probes;
        this.copies = copies;
        this.warnings = warnings;
        for (Declarations library : libraries) {
            for (Hook hook : library.hooks) {
                byType.computeIfAbsent(hook.signature.type(), first -> new ArrayList<>())
                        .add(new Declared(library, hook));
                if (hook.includesSubtypes) {
                    supertypes.add(hook.signature.type());
                    methodsOfSubtypes.add(hook.signature.name());
                }
            }
        }
    }

    Set<String> hookedTypes() {
        return byType.keySet();
    }

    Set<String> wovenLibraries() {
        return wovenLibraries;
    }

    boolean mayWeave(Class<?> loaded) {
        return !loaded.isInterface()
                && !hooksOf(loaded.getName(), supertypes.isEmpty() ? Set.of() : namesOfLineage(loaded))
                        .isEmpty();
    }

    boolean hasWoven(Class<?> loaded) {
        return wovenClasses.contains(loaded.getName());
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A service's class loader may override equals.
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] file) {
        // Nothing may load a class before these cases have returned: see JdkClasses.
        if (name == null
                || (ProbeExclusions.isJdk(loader) && loaded == null)
                || loader == HookTransformer.class.getClassLoader()) {
            return null;
        }
        boolean wasBusy = Bridge.setBusy(true);
        String className = name.replace('/', '.');
        try {
            copies.notice(className, loader);
            List<Declared> hooks = hooksOf(className, lineageOf(className, loaded, file, new ClassFiles(loader)));
            hooks.removeIf(declared -> !fits(declared.library(), loader));
            return hooks.isEmpty() ? null : weave(className, file, hooks, loader);
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            warnings.accept(className + " is not probed: " + e);
            return null;
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    private List<Declared> hooksOf(String className, Set<String> lineage) {
        List<Declared> hooks = new ArrayList<>(byType.getOrDefault(className, List.of()));
        for (String supertype : lineage) {
            if (supertypes.contains(supertype) && !supertype.equals(className)) {
                byType.getOrDefault(supertype, List.of()).stream()
                        .filter(declared -> declared.hook().includesSubtypes)
                        .forEach(hooks::add);
            }
        }
        return hooks;
    }

    /** Empty unless the class has a method of a hooked name, since finding supertypes reads their files. */
    private Set<String> lineageOf(String className, @Nullable Class<?> loaded, byte[] file, ClassFiles files) {
        if (supertypes.isEmpty() || className.startsWith("jdk.internal.reflect.")) {
            return Set.of();
        } else if (loaded != null) {
            return namesOfLineage(loaded);
        }
        ClassReader reader = new ClassReader(file);
        boolean[] hasHookedName = {false};
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String method, String descriptor, String signature, String[] exceptions) {
                        hasHookedName[0] |= (access & Opcodes.ACC_ABSTRACT) == 0 && methodsOfSubtypes.contains(method);
                        return null;
                    }
                },
                ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
        if (!hasHookedName[0]) {
            return Set.of();
        }
        hierarchy.remember(className, reader, files);
        return hierarchy.lineageOf(className, files);
    }

    private static Set<String> namesOfLineage(Class<?> loaded) {
        return ClassHierarchy.lineageOf(loaded).stream().map(Class::getName).collect(Collectors.toSet());
    }

    private boolean fits(Declarations library, @Nullable ClassLoader loader) {
        String lack = library.lackIn(loader);
        if (lack != null
                && libraries.stream()
                        .noneMatch(variant -> variant.name.equals(library.name) && variant.lackIn(loader) == null)) {
            Declarations newest = libraries.stream()
                    .filter(variant -> variant.name.equals(library.name))
                    .findFirst()
                    .orElse(library);
            warnings.accept("this version of " + library.name + " is not probed: it lacks " + newest.lackIn(loader));
        }
        return lack == null;
    }

    private byte @Nullable [] weave(String className, byte[] file, List<Declared> hooks, @Nullable ClassLoader loader) {
        if (!PackageOpener.isBridgeVisibleTo(loader)) {
            warnings.accept(className + " is not probed: its class loader hides java.lang");
            return null;
        }
        ClassReader reader = new ClassReader(file);
        ClassNode type = new ClassNode();
        reader.accept(type, ClassReader.EXPAND_FRAMES);
        boolean changed = false;
        for (MethodNode method : type.methods) {
            for (Declared declared : hooks) {
                if (declared.hook().weaves(method)
                        && probes.weave(declared.library().name, declared.hook(), type, method)) {
                    wovenLibraries.add(declared.library().name);
                    changed = true;
                }
            }
        }
        if (!changed) {
            return null;
        }
        wovenClasses.add(className);
        // Keeps the constant pool's order, so the JVM has little to merge during the retransform pause.
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }
}
