package dev.ringmark.agent.weaving;

import java.util.List;
import org.objectweb.asm.Type;

/**
 * One field of a probe's events.
 *
 * @param type as it is stored
 * @param local where the method has the root when it begins, or {@link #RESULT}
 * @param fields that lead from the root to the value
 */
public record ProbeField(String name, Class<?> type, int local, Type root, List<String> fields, boolean inOperation) {
    public static final int RESULT = -1;

    /** In place of a local, for a reference that is always null. */
    public static final int NULL = -2;

    /** A reference that the probe needs for itself. */
    public static ProbeField unrecorded(int local, Type root) {
        return new ProbeField("", Object.class, local, root, List.of(), false);
    }

    public boolean isResult() {
        return local == RESULT;
    }

    public boolean hasPrimitiveRoot() {
        return root.getSort() < Type.ARRAY;
    }
}
