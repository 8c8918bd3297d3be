package dev.ringmark.agent.weaving;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/** Reads one class loader's class files, to inspect a class without loading it or anything that it refers to. */
public record ClassFiles(@Nullable ClassLoader loader) {
    /** Counts as a field of an array. */
    public static final String ARRAY_LENGTH = "length";

    /** Bounds cycles: files on a class path may name each other as superclasses. */
    private static final int MAX_ANCESTORS = 64;

    /** The files among which a class that this loader sees is found soonest. */
    public ClassFiles of(String className) {
        return JdkClasses.contains(className) ? new ClassFiles(null) : this;
    }

    /** Null for a class that was generated, or whose file cannot be read. */
    @Nullable
    ClassReader open(String className) {
        ClassLoader finder = loader == null ? ClassLoader.getPlatformClassLoader() : loader;
        try (InputStream file = finder.getResourceAsStream(className.replace('.', '/') + ".class")) {
            return file == null ? null : new ClassReader(file.readAllBytes());
        } catch (IOException | RuntimeException | LinkageError unreadable) {
            // Such as from the loader of a web application that has been stopped.
            return null;
        }
    }

    /** Null as for {@link #open}. */
    public @Nullable ClassNode read(String className, int parsingOptions) {
        ClassReader file = open(className);
        if (file == null) {
            return null;
        }
        try {
            ClassNode type = new ClassNode();
            file.accept(type, parsingOptions);
            return type;
        } catch (RuntimeException damaged) {
            return null;
        }
    }

    /** The declared type at the end of the field path, or null if only the run-time classes can tell. */
    public @Nullable Type typeAt(Type root, List<String> fields) {
        Type type = root;
        for (String field : fields) {
            type = type == null ? null : fieldType(type, field);
        }
        return type;
    }

    private @Nullable Type fieldType(Type owner, String name) {
        if (owner.getSort() != Type.OBJECT) {
            return owner.getSort() == Type.ARRAY && name.equals(ARRAY_LENGTH) ? Type.INT_TYPE : null;
        }
        String className = owner.getClassName();
        for (int ancestors = 0; className != null && ancestors < MAX_ANCESTORS; ancestors++) {
            ClassNode type = read(className, ClassReader.SKIP_CODE);
            if (type == null) {
                return null;
            }
            for (FieldNode field : type.fields) {
                if (field.name.equals(name) && (field.access & Opcodes.ACC_STATIC) == 0) {
                    return Type.getType(field.desc);
                }
            }
            className = type.superName;
        }
        return null;
    }
}
