package dev.ringmark.recorder.bytecode;

import java.util.ArrayList;
import java.util.List;

/** A later place in a method. The variables that are in scope there are those that were when it was made. */
public final class Label {
    final int variablesInScope;
    final int madeAt;
    final List<Integer> jumpOffsets = new ArrayList<>();

    Label(int variablesInScope, int madeAt) {
        this.variablesInScope = variablesInScope;
        this.madeAt = madeAt;
    }
}
