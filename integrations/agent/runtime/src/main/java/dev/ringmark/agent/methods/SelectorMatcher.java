package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.KotlinBytecode;
import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.filter.methods.MethodSelector;
import dev.ringmark.filter.methods.NamePattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Matches a recording's selectors against classes and methods. */
public record SelectorMatcher(List<MethodSelector> selectors) {
    private static final String LAMBDA = "lambda$";

    /** By its name alone, so that most classes need not be read. */
    boolean mayHaveMethodsIn(String className, boolean isJdk) {
        boolean included = false;
        for (MethodSelector selector : selectors) {
            if (!selector.excludes()) {
                included |= mayMatch(selector.type(), className, isJdk);
            } else if (excludesAllOf(selector, className)) {
                return false;
            }
        }
        return included && ProbeExclusions.obstacle(className) == null;
    }

    /** The selectors that match the method, which {@link ProbeExclusions} may still exclude. */
    List<MethodSelector> selectorsOf(ClassNode type, MethodNode method, boolean isJdk) {
        List<MethodSelector> matching = new ArrayList<>();
        String className = nameOf(type);
        for (MethodSelector selector : selectors) {
            if ((selector.excludes() || mayMatch(selector.type(), className, isJdk))
                    && matchesType(selector.type(), type)
                    && matchesMethod(selector, type, method)) {
                if (selector.excludes()) {
                    return List.of();
                }
                matching.add(selector);
            }
        }
        return matching;
    }

    /** Whether nothing excludes a method that was selected through a supertype. */
    boolean allows(ClassNode type, MethodNode method) {
        return ProbeExclusions.obstacle(nameOf(type)) == null
                && selectors.stream()
                        .noneMatch(selector -> selector.excludes()
                                && matchesType(selector.type(), type)
                                && matchesMethod(selector, type, method));
    }

    /** A {@code suspend} function's may be written without its continuation, as they are in its source. */
    static boolean matchesParameters(MethodSelector selector, MethodNode method) {
        List<String> types = parametersOf(method);
        return selector.matchesParameters(types)
                || (KotlinBytecode.isSuspendFunction(method)
                        && selector.matchesParameters(types.subList(0, types.size() - 1)));
    }

    public static String nameOf(ClassNode type) {
        return type.name.replace('/', '.');
    }

    static String nameOf(MethodNode method) {
        return method.name.equals("<init>") ? MethodSelector.CONSTRUCTOR : method.name;
    }

    static List<String> parametersOf(MethodNode method) {
        return Arrays.stream(Type.getArgumentTypes(method.desc))
                .map(Type::getClassName)
                .toList();
    }

    /** {@code *} or {@code File*} is not meant to match the JDK's classes. */
    private static boolean mayMatch(NamePattern pattern, String className, boolean isJdk) {
        return isJdk ? pattern.namesPackageOf(className) : pattern.isAnnotation() || pattern.matchesType(className);
    }

    private static boolean excludesAllOf(MethodSelector selector, String className) {
        return !selector.type().isAnnotation()
                && selector.type().matchesType(className)
                && selector.method().toString().equals("*")
                && selector.parameters() == null;
    }

    private static boolean matchesType(NamePattern pattern, ClassNode type) {
        return pattern.isAnnotation()
                ? carries(type.visibleAnnotations, pattern) || carries(type.invisibleAnnotations, pattern)
                : pattern.matchesType(nameOf(type));
    }

    private static boolean matchesMethod(MethodSelector selector, ClassNode type, MethodNode method) {
        NamePattern pattern = selector.method();
        boolean isGenerated = (method.access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE)) != 0;
        boolean named;
        if (method.name.equals("<clinit>") || (isGenerated && !pattern.text().startsWith(LAMBDA))) {
            named = false;
        } else if (KotlinBytecode.isStateMachine(type) && !selector.excludes()) {
            named = pattern.text().equals(nameOf(method));
        } else if (pattern.isAnnotation()) {
            named = carries(method.visibleAnnotations, pattern) || carries(method.invisibleAnnotations, pattern);
        } else if (method.name.equals("<init>") && !selector.excludes()) {
            named = pattern.text().equals(MethodSelector.CONSTRUCTOR);
        } else {
            named = pattern.glob().matches(nameOf(method));
        }
        return named && matchesParameters(selector, method);
    }

    private static boolean carries(@Nullable List<AnnotationNode> annotations, NamePattern pattern) {
        return annotations != null
                && annotations.stream()
                        .anyMatch(given ->
                                pattern.matchesType(Type.getType(given.desc).getClassName()));
    }
}
