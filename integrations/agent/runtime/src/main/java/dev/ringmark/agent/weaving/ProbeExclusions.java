package dev.ringmark.agent.weaving;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/** What is never probed, whatever the selectors say. */
public final class ProbeExclusions {
    /** What {@link Bridge} runs on, what the JVM treats specially, and the agent's own machinery. */
    private static final List<String> FORBIDDEN = List.of(
            "java.lang.Ringmark",
            "java.lang.Thread",
            "java.lang.InheritableThreadLocal",
            "java.lang.BaseVirtualThread",
            "java.lang.VirtualThread",
            "java.lang.Throwable",
            "java.lang.instrument.",
            "java.lang.invoke.",
            "java.lang.ref.",
            "jdk.internal.access.",
            "jdk.internal.event.",
            "jdk.internal.misc.",
            "jdk.internal.reflect.",
            "jdk.internal.vm.",
            "jdk.jfr.",
            "sun.instrument.",
            "sun.invoke.");

    private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

    private ProbeExclusions() {}

    @SuppressWarnings("ReferenceEquality")
    public // A service's class loader may override equals.
    static boolean isJdk(@Nullable ClassLoader loader) {
        return loader == null || loader == PLATFORM;
    }

    /** Why a class cannot be probed, or null. */
    public static @Nullable String obstacle(String className) {
        if (className.startsWith("dev.ringmark.") && !className.startsWith("dev.ringmark.example.")) {
            return "Ringmark does not trace itself";
        }
        for (String prefix : FORBIDDEN) {
            if (className.startsWith(prefix) || className.equals("java.lang.Object")) {
                return "probes themselves run on " + className;
            }
        }
        return null;
    }

    /** Why a method cannot be probed, or null. */
    public static @Nullable String obstacle(MethodNode method) {
        if ((method.access & Opcodes.ACC_ABSTRACT) != 0) {
            return "abstract";
        } else if ((method.access & Opcodes.ACC_NATIVE) != 0) {
            return "native";
        }
        for (AnnotationNode annotation :
                method.visibleAnnotations == null ? List.<AnnotationNode>of() : method.visibleAnnotations) {
            if (annotation.desc.equals("Ljdk/internal/vm/annotation/IntrinsicCandidate;")) {
                return "replaced by the JIT compiler's own code";
            }
        }
        return null;
    }
}
