package dev.ringmark.agent.weaving;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Recognizes what Kotlin makes of a {@code suspend} function. That takes its caller's continuation as a last parameter,
 * and either returns its result or returns {@code COROUTINE_SUSPENDED} and later resumes that continuation with it.
 */
public final class KotlinBytecode {
    /** Its final method {@code resumeWith} resumes every compiled continuation, and then that one's caller. */
    public static final String RESUMING_CLASS = "kotlin.coroutines.jvm.internal.BaseContinuationImpl";

    public static final String RESUMING_METHOD = "resumeWith";

    /** The enum of {@code COROUTINE_SUSPENDED}. No function returns its other values. */
    public static final String SUSPENDED_CLASS = "kotlin.coroutines.intrinsics.CoroutineSingletons";

    /** The superclasses of the state machines of functions. */
    public static final Set<String> FUNCTION_STATES = Set.of(
            "kotlin.coroutines.jvm.internal.ContinuationImpl",
            "kotlin.coroutines.jvm.internal.RestrictedContinuationImpl");

    private static final Set<String> LAMBDA_STATES = Set.of(
            "kotlin.coroutines.jvm.internal.SuspendLambda", "kotlin.coroutines.jvm.internal.RestrictedSuspendLambda");

    private static final Pattern RESULT =
            Pattern.compile("Lkotlin/coroutines/Continuation<-?L([^;<]+);>;\\)Ljava/lang/Object;$");

    private KotlinBytecode() {}

    public static boolean isSuspendFunction(MethodNode method) {
        return method.desc.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
    }

    /** The return type in the source, boxed, or {@code Object} if it is generic. {@code Unit} is void. */
    public static Type resultOf(MethodNode suspendFunction) {
        Matcher result = RESULT.matcher(suspendFunction.signature == null ? "" : suspendFunction.signature);
        if (!result.find()) {
            return Type.getType(Object.class);
        }
        return result.group(1).equals("kotlin/Unit") ? Type.VOID_TYPE : Type.getObjectType(result.group(1));
    }

    /** The methods of such a generated class run at each resumption, and are no calls in the source. */
    public static boolean isStateMachine(ClassNode type) {
        if (type.superName == null || !type.superName.startsWith("kotlin/")) {
            return false;
        }
        String superclass = type.superName.replace('/', '.');
        return FUNCTION_STATES.contains(superclass) || LAMBDA_STATES.contains(superclass);
    }

    /** Whether this instruction of {@link #RESUMING_METHOD} gives a continuation a result; both are on the stack. */
    static boolean passesResult(AbstractInsnNode step) {
        return step instanceof MethodInsnNode call
                && (call.name.equals("invokeSuspend") || call.name.equals(RESUMING_METHOD))
                && call.desc.startsWith("(Ljava/lang/Object;)");
    }
}
