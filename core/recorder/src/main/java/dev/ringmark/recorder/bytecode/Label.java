package dev.ringmark.recorder.bytecode;

import java.util.ArrayList;
import java.util.List;

/** The target of forward jumps. Only the variables that were in scope at its creation are in scope there. */
public final class Label {
    final int variablesInScope;
    final int madeAt;
    final List<Integer> jumpOffsets = new ArrayList<>();

    Label(int variablesInScope, int madeAt) {
        this.variablesInScope = variablesInScope;
        this.madeAt = madeAt;
    }
}
