package dev.ringmark.compiler;

import dev.ringmark.format.FieldType;
import dev.ringmark.format.marker.Conversion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import org.jspecify.annotations.Nullable;

/** Decides whether a value of some static type could be one that the recorder accepts. If unsure, it assumes so. */
final class ArgumentTypes {
    private static final List<String> INTEGERS = List.of(
            "java.lang.Byte",
            "java.lang.Short",
            "java.lang.Character",
            "java.lang.Integer",
            "java.lang.Long",
            "java.math.BigInteger",
            "java.util.concurrent.atomic.AtomicInteger",
            "java.util.concurrent.atomic.AtomicLong",
            "java.util.concurrent.atomic.LongAdder");

    /** A subclass of a number could implement any interface, but one of these as an argument is a mistake. */
    private static final List<String> NEVER_NUMBERS = List.of(
            "java.lang.Iterable", "java.lang.CharSequence", "java.util.Map", "java.time.temporal.TemporalAccessor");

    /** What a conversion takes; see marker-format.md. */
    enum Wanted {
        INTEGER("an integer"),
        POINTER("an integer or an object"),
        NUMBER("a number"),
        BOOLEAN("a boolean"),
        CODE_POINT("a char or a code point"),
        ANYTHING("anything");

        private final String words;

        Wanted(String words) {
            this.words = words;
        }

        static Wanted by(Conversion conversion) {
            FieldType type = conversion.field().type();
            if (type instanceof FieldType.Int) {
                return conversion.letter() == 'p' ? POINTER : INTEGER;
            } else if (type instanceof FieldType.Text) {
                return conversion.letter() == 'c' ? CODE_POINT : ANYTHING;
            }
            return type instanceof FieldType.Real ? NUMBER : BOOLEAN;
        }

        String words() {
            return words;
        }
    }

    private final Javac javac;
    private final Map<String, Optional<TypeElement>> classes = new HashMap<>();

    ArgumentTypes(Javac javac) {
        this.javac = javac;
    }

    boolean mayFit(Wanted wanted, TypeMirror type, boolean boxed) {
        if (wanted == Wanted.ANYTHING
                || (wanted == Wanted.POINTER && (boxed || !type.getKind().isPrimitive()))) {
            return true;
        }
        return switch (type.getKind()) {
            case NULL, ARRAY -> false;
            case BOOLEAN -> wanted == Wanted.BOOLEAN;
            case BYTE, SHORT, CHAR, INT, LONG -> wanted != Wanted.BOOLEAN;
            case FLOAT, DOUBLE -> wanted == Wanted.NUMBER;
            case TYPEVAR -> mayFit(wanted, ((TypeVariable) type).getUpperBound(), boxed);
            case INTERSECTION ->
                ((IntersectionType) type).getBounds().stream().allMatch(bound -> mayFit(wanted, bound, boxed));
            case DECLARED -> classesFor(wanted).stream().anyMatch(name -> mayBe((DeclaredType) type, name));
            default -> true;
        };
    }

    /** Whether it could be null or the record with that binary name. That may implement any interface. */
    boolean mayBeRecord(TypeMirror type, String recordClass) {
        if (type.getKind().isPrimitive() || type.getKind() == TypeKind.ARRAY) {
            return false;
        } else if (type.getKind() == TypeKind.TYPEVAR) {
            return mayBeRecord(((TypeVariable) type).getUpperBound(), recordClass);
        }
        return type.getKind() != TypeKind.DECLARED
                || ((DeclaredType) type).asElement().getKind().isInterface()
                || List.of(recordClass, "java.lang.Record", "java.lang.Object")
                        .contains(new MirroredType(javac, type).name());
    }

    /** Whether it could be an array whose class is exactly {@code Object[]}. */
    boolean mayBeArgumentList(@Nullable TypeMirror type) {
        if (type == null || type.getKind() == TypeKind.ERROR) {
            return true;
        }
        return type.getKind() != TypeKind.NULL
                && type.getKind() != TypeKind.VOID
                && javac.types().isSubtype(objectArray(), javac.types().erasure(type));
    }

    boolean isObjectArray(@Nullable TypeMirror type) {
        return type != null
                && type.getKind() != TypeKind.NULL
                && type.getKind() != TypeKind.VOID
                && javac.types().isSubtype(javac.types().erasure(type), objectArray());
    }

    private static List<String> classesFor(Wanted wanted) {
        return switch (wanted) {
            case BOOLEAN -> List.of("java.lang.Boolean");
            case NUMBER -> List.of("java.lang.Number", "java.lang.Character");
            default -> INTEGERS;
        };
    }

    private boolean mayBe(DeclaredType type, String className) {
        TypeElement accepted = classNamed(className);
        if (isSubclass(type, accepted.asType()) || isSubclass(accepted.asType(), type)) {
            return true;
        }
        return type.asElement().getKind().isInterface()
                && !accepted.getModifiers().contains(Modifier.FINAL)
                && NEVER_NUMBERS.stream()
                        .noneMatch(name -> isSubclass(type, classNamed(name).asType()));
    }

    private boolean isSubclass(TypeMirror type, TypeMirror other) {
        return javac.types()
                .isSubtype(javac.types().erasure(type), javac.types().erasure(other));
    }

    private TypeMirror objectArray() {
        return javac.types().getArrayType(classNamed("java.lang.Object").asType());
    }

    private TypeElement classNamed(String name) {
        return classes.computeIfAbsent(
                        name, unseen -> Optional.ofNullable(javac.elements().getTypeElement(name)))
                .orElseThrow();
    }
}
