package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.Bridge;
import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.KotlinBytecode;
import dev.ringmark.agent.weaving.PackageOpener;
import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.agent.weaving.ProbeWeaver;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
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
    private final LateRetransformation late;
    private final Consumer<String> warnings;

    /** By the key of their choice. Guarded by this, like the rest. */
    private final Map<String, Integer> ids = new HashMap<>();

    private final Set<String> probedMethods = new HashSet<>();
    private boolean isClosed;

    ProbeTransformer(
            SelectedMethods selected, ProbeFactory maker, LateRetransformation late, Consumer<String> warnings) {
        this.selected = selected;
        this.maker = maker;
        this.late = late;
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
            ClassFiles files = new ClassFiles(loader);
            // Such as the JDK's reflection accessors, each of which has a class loader of its own.
            if (ProbeExclusions.obstacle(className) != null) {
                return null;
            }
            boolean isSubtype = selected.implementations().isSubtype(className, file, files);
            if (isSubtype || selected.selection().mayHaveMethodsIn(className, isJdk)) {
                ClassNode type = new ClassNode();
                new ClassReader(file).accept(type, ClassReader.SKIP_FRAMES);
                probeOthers(selected.select(type, isSubtype, files), loader, wasBusy);
            }
            return selected.hasAnyIn(className) ? weave(file, files) : null;
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            warnings.accept(className + " is not probed: " + e);
            return null;
        } finally {
            Bridge.setBusy(wasBusy);
        }
    }

    synchronized int probeCount() {
        return probedMethods.size();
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

    private void probeOthers(Set<String> classNames, @Nullable ClassLoader loader, boolean isInRingmark) {
        // Asked here first, since the first answer may need the loader's lock, which this thread may hold.
        if (!classNames.isEmpty() && PackageOpener.isBridgeVisibleTo(loader)) {
            late.request(classNames);
            if (!isInRingmark) {
                late.await(classNames);
            }
        }
    }

    private byte @Nullable [] weave(byte[] file, ClassFiles files) {
        ClassReader reader = new ClassReader(file);
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassNode type = new ClassNode();
            reader.accept(type, ClassReader.EXPAND_FRAMES);
            boolean changed = false;
            for (MethodNode method : type.methods) {
                changed |= !tooLarge.contains(method.name + method.desc) && weave(type, method);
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

    private boolean weave(ClassNode type, MethodNode method) {
        boolean changed = false;
        if (method.name.equals(KotlinBytecode.RESUMING_METHOD)
                && selected.reportsResumptions(SelectorMatcher.nameOf(type))) {
            Integer id = idOf(KotlinBytecode.RESUMING_CLASS, maker::makeResumption);
            if (id != null) {
                ProbeWeaver.weaveResumptions(method, id);
                changed = true;
            }
        }
        for (ProbeChoice choice : selected.choicesOf(type, method)) {
            if (!ProbeWeaver.canWeave(method)) {
                warnings.accept(choice.name() + " is not probed: it chooses among several constructors to call");
                break;
            }
            Integer id = idOf(choice);
            if (id != null) {
                new ProbeWeaver(method, choice.packing(), choice.needsReturnValue(), id).weave(type.version);
                changed = true;
            }
        }
        return changed;
    }

    private synchronized @Nullable Integer idOf(ProbeChoice choice) {
        Integer id = idOf(choice.key(), () -> maker.make(choice));
        probedMethods.add(choice.method());
        return id;
    }

    private synchronized @Nullable Integer idOf(String key, IntSupplier make) {
        return isClosed ? null : ids.computeIfAbsent(key, first -> make.getAsInt());
    }
}
