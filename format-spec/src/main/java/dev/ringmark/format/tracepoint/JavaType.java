package dev.ringmark.format.tracepoint;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An erased type, seen through reflection or by a compiler. */
public interface JavaType {
    /** As {@link Class#getTypeName} gives it, such as {@code long[]} or {@code java.lang.String}. */
    String name();

    boolean isEnum();

    /** Null unless it is a record whose components can be read. */
    @Nullable
    List<Component> components();

    /**
     * One component of a record.
     *
     * @param notRecorded whether it has the annotation of that name
     */
    record Component(String name, JavaType type, boolean notRecorded) {}
}
