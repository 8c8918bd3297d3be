package dev.ringmark.compiler;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.ringmark.eventlist.ClassList;
import dev.ringmark.eventlist.ResultType;
import dev.ringmark.format.marker.Conversion;
import dev.ringmark.format.marker.MarkerFormat;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a {@code mark} or {@code span} against the marker's format, and of an {@code end} against the result. */
final class CallCheck {
    /** An array that is the only argument after this many is spread as varargs. */
    private static final int WIDE = 5;

    private record Argument(TreePath path, @Nullable TypeMirror type) {}

    private final Javac javac;
    private final ArgumentTypes argumentTypes;
    private final Constants constants;

    CallCheck(Javac javac) {
        this.javac = javac;
        argumentTypes = new ArgumentTypes(javac);
        constants = new Constants(javac);
    }

    void check(TreePath call, ClassList.Defined marker) {
        if (marker.format() != null) {
            checkFormat(call, label("marker", marker), marker.format(), false);
        }
    }

    void checkEnd(TreePath call, ClassList.Defined event) {
        ResultType result = event.result();
        if (result == null) {
            return;
        }
        if (!result.format().isEmpty()) {
            checkFormat(call, label("the result of marker", event), result.format(), true);
        } else if (!result.recordClass().isEmpty()) {
            checkRecord(call, label("the result of tracepoint", event), result.recordClass());
        } else {
            javac.error(
                    call,
                    (event.name() == null ? "this span" : event.name())
                            + " has no result; define one with Attribute.result, or call close()");
        }
    }

    private static String label(String kind, ClassList.Defined event) {
        return event.name() == null ? kind : kind + " " + event.name();
    }

    private void checkRecord(TreePath call, String label, String recordClass) {
        List<Argument> arguments = argumentsOf(call);
        if (arguments.size() != 1) {
            javac.error(
                    call, label + " is one " + recordClass + ", but this call has " + arguments.size() + " arguments");
            return;
        }
        TypeMirror type = arguments.get(0).type();
        if (type != null && !argumentTypes.mayBeRecord(type, recordClass)) {
            javac.error(
                    arguments.get(0).path(),
                    label + " is a " + recordClass + ", but the argument is " + new MirroredType(javac, type).name());
        }
    }

    private void checkFormat(TreePath call, String subject, String format, boolean nullable) {
        List<Conversion> fields = MarkerFormat.parse(format).conversions();
        String label = subject + " (\"" + format + "\")";
        List<Argument> arguments = argumentsOf(call);
        boolean boxed = boxesArguments(call);
        boolean openEnded = arguments.size() == WIDE + 1
                && argumentTypes.isObjectArray(arguments.get(WIDE).type());
        if (openEnded) {
            arguments = arguments.subList(0, WIDE);
        } else if (arguments.size() == 1
                && argumentTypes.mayBeArgumentList(arguments.get(0).type())) {
            TreePath only = Javac.bare(arguments.get(0).path());
            if (!(only.getLeaf() instanceof NewArrayTree array) || array.getInitializers() == null) {
                return;
            }
            if (fields.size() != 1 || array.getInitializers().size() == 1) {
                arguments = typed(only, array.getInitializers());
                boxed = true;
            }
        }
        if (openEnded ? fields.size() < WIDE : fields.size() != arguments.size()) {
            javac.error(
                    call,
                    label + " takes " + fields.size() + (fields.size() == 1 ? " argument" : " arguments")
                            + ", but this call has " + (openEnded ? "at least " : "") + arguments.size());
            return;
        }
        for (int i = 0; i < arguments.size(); i++) {
            TypeMirror type = arguments.get(i).type();
            boolean isAbsent = nullable && type != null && type.getKind() == TypeKind.NULL;
            String mismatch = isAbsent ? null : mismatch(fields.get(i), arguments.get(i), boxed);
            if (mismatch != null) {
                javac.error(
                        arguments.get(i).path(),
                        label + ": " + fields.get(i).field().name() + " (%"
                                + fields.get(i).letter() + ") takes "
                                + ArgumentTypes.Wanted.by(fields.get(i)).words() + ", but argument " + (i + 1) + " is "
                                + mismatch);
            }
        }
    }

    /** Only the overloads with few parameters take primitives, and {@code end} has fewer of those than {@code mark}. */
    private boolean boxesArguments(TreePath call) {
        return javac.trees().getElement(call) instanceof ExecutableElement method
                && method.getParameters().stream()
                        .noneMatch(parameter -> parameter.asType().getKind().isPrimitive());
    }

    /** Describes the argument if the field cannot take it; otherwise null. */
    private @Nullable String mismatch(Conversion field, Argument argument, boolean boxed) {
        ArgumentTypes.Wanted wanted = ArgumentTypes.Wanted.by(field);
        TypeMirror type = argument.type();
        if (type != null && !argumentTypes.mayFit(wanted, type, boxed)) {
            return type.getKind() == TypeKind.NULL ? "null" : new MirroredType(javac, type).name();
        }
        boolean noCodePoint = wanted == ArgumentTypes.Wanted.CODE_POINT
                && constants.valueOf(argument.path()) instanceof Number number
                && (number.longValue() < 0 || number.longValue() > Character.MAX_CODE_POINT);
        return noCodePoint ? "outside Unicode" : null;
    }

    private List<Argument> argumentsOf(TreePath call) {
        if (call.getLeaf() instanceof MethodInvocationTree invocation) {
            return typed(call, invocation.getArguments());
        }
        // A method reference gets the parameters of the interface that it implements.
        TypeMirror target = javac.trees().getTypeMirror(call);
        if (target instanceof DeclaredType declared && declared.asElement() instanceof TypeElement type) {
            for (ExecutableElement method :
                    ElementFilter.methodsIn(javac.elements().getAllMembers(type))) {
                if (method.getModifiers().contains(Modifier.ABSTRACT)
                        && !method.getSimpleName().toString().matches("equals|hashCode|toString")
                        && javac.types().asMemberOf(declared, method) instanceof ExecutableType signature) {
                    return signature.getParameterTypes().stream()
                            .map(each -> new Argument(call, each))
                            .toList();
                }
            }
        }
        // Nothing is known, as for one argument of an unknown type.
        return List.of(new Argument(call, null));
    }

    private List<Argument> typed(TreePath parent, List<? extends Tree> expressions) {
        return Javac.children(parent, expressions).stream()
                .map(path -> new Argument(path, javac.trees().getTypeMirror(path)))
                .toList();
    }
}
