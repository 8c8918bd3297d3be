package dev.ringmark.agent.auto;

import dev.ringmark.agent.weaving.ProbeExclusions;
import dev.ringmark.agent.weaving.ProbeWeaver;
import org.objectweb.asm.tree.MethodNode;

/** Methods of a library, with what runs around them. */
public final class Hook {
    final Signature signature;
    boolean includesSubtypes;
    boolean isOptional;
    Advice advice = call -> null;

    Hook(Signature signature) {
        this.signature = signature;
    }

    /** Also hooks the methods of every class that extends or implements the type. They may wrap each other. */
    public Hook inSubtypes() {
        includesSubtypes = true;
        return this;
    }

    /** For a method that only some versions have, where the others need no hook in its place. */
    public Hook optional() {
        isOptional = true;
        return this;
    }

    public void with(Advice around) {
        advice = around;
    }

    boolean weaves(MethodNode method) {
        return signature.matches(method) && ProbeExclusions.obstacle(method) == null && ProbeWeaver.canWeave(method);
    }
}
