package dev.ringmark.recorder.bytecode;

/** A value that generated code keeps. It may be a parameter or local of several methods, and a field too. */
public final class Variable {
    final Class<?> type;

    /** Takes {@code boolean}, {@code int}, {@code long} or a class. */
    public Variable(Class<?> type) {
        this.type = type;
    }

    public Class<?> type() {
        return type;
    }

    public int slots() {
        return type == long.class ? 2 : 1;
    }

    /** What to add to an instruction for an {@code int} to get the one for this type. */
    int opcodeOffset() {
        return type == long.class ? 1 : type.isPrimitive() ? 0 : 4;
    }
}
