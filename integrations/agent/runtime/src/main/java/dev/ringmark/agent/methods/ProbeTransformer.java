package dev.ringmark.agent.methods;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Adds one recording's probes to its methods, on whichever thread loads or retransforms their class. */
final class ProbeTransformer implements ClassFileTransformer {
    private final SelectedMethods selected;
    private final ProbeFactory maker;
    private final Consumer<String> warnings;

    /** By the key of their choice. Guarded by this, like the next. */
    private final Map<String, Integer> ids = new HashMap<>();

    private boolean isClosed;

    ProbeTransformer(SelectedMethods selected, ProbeFactory maker, Consumer<String> warnings) {
        this.selected = selected;
        this.maker = maker;
        this.warnings = warnings;
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] file) {
        // Nothing may load a class before these cases have returned: see JdkClasses.
        boolean isJdk = ProbeExclusions.isJdk(loader);
        if ((isJdk && loaded == null) || isOurs(loader)) {
            return null;
        }
        boolean wasBusy = Bridge.setBusy(true);
        String className = "a class";
        try {
            className = (name == null ? new ClassReader(file).getClassName() : name).replace('/', '.');
            return selected.selection().mayHaveMethodsIn(className, isJdk) ? weave(file, new ClassFiles(loader)) : null;
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            warnings.accept(className + " is not probed: " + e);
            return null;
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    synchronized int probeCount() {
        return ids.size();
    }

    synchronized long takeFailures() {
        return ids.values().stream().mapToLong(Bridge::takeFailures).sum();
    }

    /** Disables the probes at once, though their code stays until the classes are retransformed. */
    synchronized void close() {
        isClosed = true;
        ids.values().forEach(Bridge::remove);
    }

    @SuppressWarnings("ReferenceEquality") // As in ProbeExclusions.
    private static boolean isOurs(@Nullable ClassLoader loader) {
        return loader == ProbeTransformer.class.getClassLoader();
    }

    private byte @Nullable [] weave(byte[] file, ClassFiles files) {
        ClassReader reader = new ClassReader(file);
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassNode type = new ClassNode();
            reader.accept(type, ClassReader.EXPAND_FRAMES);
            boolean changed = false;
            for (MethodNode method : type.methods) {
                changed |= !tooLarge.contains(method.name + method.desc) && weave(type, method, files);
            }
            if (!changed) {
                return null;
            } else if (!PackageOpener.isBridgeVisibleTo(files.loader())) {
                warnings.accept(SelectorMatcher.nameOf(type) + " is not probed: its class loader hides java.lang");
                return null;
            }
            try {
                // Keeps the constant pool's order, so the JVM has little to merge during the retransform pause.
                ClassWriter writer = new ClassWriter(reader, 0);
                type.accept(writer);
                return writer.toByteArray();
            } catch (MethodTooLargeException e) {
                if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
                    throw e;
                }
                warnings.accept(SelectorMatcher.nameOf(type) + "::" + e.getMethodName()
                        + " is not probed: its code would pass the JVM's limit of 64 KiB");
            }
        }
    }

    private boolean weave(ClassNode type, MethodNode method, ClassFiles files) {
        SelectedMethods.Choice choice = selected.choose(type, method, files);
        if (choice == null) {
            return false;
        } else if (!ProbeWeaver.canWeave(method)) {
            warnings.accept(choice.name() + " is not probed: it chooses among several constructors to call");
            return false;
        }
        Integer id = idOf(choice);
        if (id != null) {
            new ProbeWeaver(method, choice, id).weave(type.version);
        }
        return id != null;
    }

    private synchronized @Nullable Integer idOf(SelectedMethods.Choice choice) {
        return isClosed ? null : ids.computeIfAbsent(choice.key(), first -> maker.make(choice));
    }
}
