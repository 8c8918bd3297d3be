package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ArgumentPacking;
import dev.ringmark.agent.weaving.ProbeField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * One probe of a selected method. A method has one for each name under which it was selected.
 *
 * @param method identifies the method, with its class
 * @param name of its spans
 * @param supertype null if the method was selected by its own class
 * @param continuation the last parameter of a Kotlin {@code suspend} function; otherwise null
 */
public record ProbeChoice(
        String method,
        String name,
        boolean isInJdk,
        List<ProbeField> columns,
        @Nullable Supertype supertype,
        @Nullable ProbeField continuation) {
    static final ProbeField RECEIVER = ProbeField.unrecorded(0, Type.getType(Object.class));

    /**
     * The interface or abstract class by which an implementation was selected.
     *
     * @param group a call within another of its group is part of that one
     * @param depth greater than that of its own supertypes
     */
    record Supertype(String name, String group, int depth) {}

    String key() {
        return method + " " + name;
    }

    int depth() {
        return supertype == null ? 0 : supertype.depth();
    }

    /** A {@code suspend} function's return value also says whether it has suspended. */
    public boolean needsReturnValue() {
        return continuation != null || columns.stream().anyMatch(ProbeField::isResult);
    }

    public ArgumentPacking packing() {
        List<ProbeField> passed = new ArrayList<>(columns);
        if (supertype != null) {
            passed.add(RECEIVER);
        }
        if (continuation != null) {
            passed.add(continuation);
        }
        return new ArgumentPacking(passed);
    }
}
