package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.ClassFiles;
import dev.ringmark.agent.weaving.ClassHierarchy;
import dev.ringmark.agent.weaving.PackageOpener;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A method or field of a library, of any visibility. It is linked for each class of receiver, without loading more than
 * its own signature names. Primitives are boxed. For a static method or a constructor, the receiver is any object whose
 * class loader sees the type.
 */
public final class Member {
    final Signature signature;
    boolean isOptional;
    private final boolean isField;
    private final PackageOpener access;

    /** Holds only the JDK's types, so that no class of the service keeps the agent's loader. */
    private final ClassValue<Optional<MethodHandle>> handles = new ClassValue<>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> receiver) {
            try {
                return Optional.ofNullable(link(receiver));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(signature + ": " + e, e);
            }
        }
    };

    /** Where a class file declares it. */
    private record Found(String owner, String descriptor, boolean isStatic) {}

    Member(Signature signature, boolean isField, PackageOpener access) {
        this.signature = signature;
        this.isField = isField;
        this.access = access;
    }

    /** The library fits without it. Ask {@link #appliesTo} first. */
    public Member optional() {
        isOptional = true;
        return this;
    }

    /** Whether the object is of the member's type, in a version that has it. This takes the place of {@code instanceof}. */
    public boolean appliesTo(@Nullable Object receiver) {
        return receiver != null && handles.get(receiver.getClass()).isPresent();
    }

    /** Reads the field, or calls the method. Like the other calls, it gives null for a null receiver. */
    public @Nullable Object get(@Nullable Object receiver) throws Throwable {
        return call(receiver, null, null);
    }

    public @Nullable Object call(@Nullable Object receiver, @Nullable Object first) throws Throwable {
        return call(receiver, first, null);
    }

    public @Nullable Object call(@Nullable Object receiver, @Nullable Object first, @Nullable Object second)
            throws Throwable {
        if (receiver == null) {
            return null;
        }
        MethodHandle handle = handles.get(receiver.getClass()).orElse(null);
        if (handle == null) {
            throw new ClassCastException(receiver.getClass().getName() + " lacks " + signature);
        }
        return (Object) handle.invokeExact(receiver, first, second);
    }

    public @Nullable String text(@Nullable Object receiver) throws Throwable {
        return (String) get(receiver);
    }

    /** 0 for null. */
    public long number(@Nullable Object receiver) throws Throwable {
        return get(receiver) instanceof Number number ? number.longValue() : 0;
    }

    public boolean isTrue(@Nullable Object receiver) throws Throwable {
        return Boolean.TRUE.equals(get(receiver));
    }

    boolean existsIn(ClassFiles files) {
        return find(files) != null;
    }

    private @Nullable Found find(ClassFiles files) {
        List<String> types = new ArrayList<>(List.of(signature.type()));
        for (int i = 0; i < types.size(); i++) {
            ClassNode type = files.of(types.get(i)).read(types.get(i), ClassReader.SKIP_CODE);
            if (type == null) {
                continue;
            }
            for (FieldNode field : isField ? type.fields : List.<FieldNode>of()) {
                if (field.name.equals(signature.name())) {
                    return new Found(types.get(i), field.desc, (field.access & Opcodes.ACC_STATIC) != 0);
                }
            }
            for (MethodNode method : isField ? List.<MethodNode>of() : type.methods) {
                if (signature.matches(method)) {
                    return new Found(
                            types.get(i),
                            method.desc,
                            (method.access & Opcodes.ACC_STATIC) != 0 || method.name.equals("<init>"));
                }
            }
            Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
                    .map(name -> name.replace('/', '.'))
                    .filter(name -> !types.contains(name))
                    .forEach(types::add);
        }
        return null;
    }

    private @Nullable MethodHandle link(Class<?> receiver) throws ReflectiveOperationException {
        Class<?> named = ClassHierarchy.lineageOf(receiver).stream()
                .filter(type -> type.getName().equals(signature.type()))
                .findFirst()
                .orElse(null);
        ClassLoader loader = (named == null ? receiver : named).getClassLoader();
        Found found = find(new ClassFiles(loader));
        if (found == null || (named == null && !found.isStatic())) {
            return null;
        }
        Class<?> owner = Class.forName(found.owner(), false, loader);
        access.openPackageOf(owner);
        MethodHandle handle = handleOf(found, owner, MethodHandles.privateLookupIn(owner, MethodHandles.lookup()))
                .asFixedArity();
        handle = handle.asType(handle.type().generic());
        handle = found.isStatic() ? MethodHandles.dropArguments(handle, 0, Object.class) : handle;
        int count = handle.type().parameterCount();
        return MethodHandles.dropArguments(handle, count, Collections.nCopies(3 - count, Object.class));
    }

    private MethodHandle handleOf(Found found, Class<?> owner, MethodHandles.Lookup lookup)
            throws ReflectiveOperationException {
        String name = signature.name();
        MethodType type = MethodType.fromMethodDescriptorString(
                (isField ? "()" : "") + found.descriptor(), owner.getClassLoader());
        if (isField) {
            return found.isStatic()
                    ? lookup.findStaticGetter(owner, name, type.returnType())
                    : lookup.findGetter(owner, name, type.returnType());
        } else if (name.equals("<init>")) {
            return lookup.findConstructor(owner, type);
        }
        return found.isStatic() ? lookup.findStatic(owner, name, type) : lookup.findVirtual(owner, name, type);
    }
}
