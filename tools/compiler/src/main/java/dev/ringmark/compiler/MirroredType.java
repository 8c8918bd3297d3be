package dev.ringmark.compiler;

import com.sun.source.tree.MemberSelectTree;
import com.sun.source.util.TreePath;
import dev.ringmark.format.tracepoint.JavaType;
import java.util.List;
import java.util.Locale;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** A type as javac sees it, for laying out records as the recorder does. */
final class MirroredType implements JavaType {
    private final Javac javac;
    private final TypeMirror type;

    MirroredType(Javac javac, TypeMirror type) {
        this.javac = javac;
        this.type = javac.types().erasure(type);
    }

    /** A record is final, so any expression of type {@code Class<R>} names it. */
    static @Nullable MirroredType recordNamedBy(Javac javac, TreePath argument) {
        if (javac.trees().getTypeMirror(argument) instanceof DeclaredType type
                && type.getTypeArguments().size() == 1
                && type.getTypeArguments().get(0) instanceof DeclaredType named
                && named.getKind() == TypeKind.DECLARED
                && (named.asElement().getKind() == ElementKind.RECORD || isClassLiteral(argument))) {
            return new MirroredType(javac, named);
        }
        return null;
    }

    /** Not the mirror's own text, which includes type annotations. */
    @Override
    public String name() {
        if (type instanceof ArrayType array) {
            return new MirroredType(javac, array.getComponentType()).name() + "[]";
        }
        return javac.types().asElement(type) instanceof TypeElement element
                ? javac.binaryName(element)
                : type.getKind().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isEnum() {
        return javac.types().asElement(type) instanceof TypeElement element && element.getKind() == ElementKind.ENUM;
    }

    @Override
    public @Nullable List<Component> components() {
        if (!(javac.types().asElement(type) instanceof TypeElement element)
                || element.getKind() != ElementKind.RECORD) {
            return null;
        }
        return element.getRecordComponents().stream()
                .map(each -> new Component(
                        each.getSimpleName().toString(), new MirroredType(javac, each.asType()), isNotRecorded(each)))
                .toList();
    }

    private static boolean isClassLiteral(TreePath argument) {
        return argument.getLeaf() instanceof MemberSelectTree select
                && select.getIdentifier().contentEquals("class");
    }

    private static boolean isNotRecorded(Element component) {
        return component.getAnnotationMirrors().stream()
                .map(annotation -> (TypeElement) annotation.getAnnotationType().asElement())
                .anyMatch(annotation -> annotation.getQualifiedName().contentEquals("dev.ringmark.NotRecorded"));
    }
}
