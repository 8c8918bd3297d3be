package dev.ringmark.recorder;

import dev.ringmark.recorder.values.FlatRecord;
import dev.ringmark.recorder.values.RecordEncoder;
import dev.ringmark.recorder.values.RecordShape;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one record class, with its tracepoints. Only the class and those tracepoints keep it, so a class
 * loader that a container drops can be collected.
 */
final class RecordClass {
    private static final ClassValue<AtomicReference<@Nullable RecordClass>> KNOWN = new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable RecordClass> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private final Class<?> type;
    private final RecordShape shape;

    /** Guarded by the {@link Registry}, like the rest. */
    final Map<String, Definition> tracepoints = new HashMap<>();

    private boolean flatKnown;
    private @Nullable FlatRecord flat;
    private @Nullable RecordEncoder encoder;

    private RecordClass(Class<?> type, RecordShape shape) {
        this.type = type;
        this.shape = shape;
    }

    /** May load classes, so call it without a lock. Throws {@link IllegalArgumentException} if the class is unfit. */
    static RecordClass of(Class<?> type, MethodHandles.@Nullable Lookup lookup) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type.getName() + " is not a record");
        }
        AtomicReference<@Nullable RecordClass> known = KNOWN.get(type);
        if (known.get() == null) {
            known.compareAndSet(null, new RecordClass(type, RecordShape.of(type, lookup)));
        }
        return Objects.requireNonNull(known.get());
    }

    Class<?> type() {
        return type;
    }

    RecordShape shape() {
        return shape;
    }

    /** Null if it is not flat. Built when first needed, like the next, so that a definition is quick. */
    @Nullable
    FlatRecord flat() {
        if (!flatKnown) {
            flat = FlatRecord.of(shape);
            flatKnown = true;
        }
        return flat;
    }

    RecordEncoder encoder() {
        if (encoder == null) {
            encoder = RecordEncoder.of(shape);
        }
        return encoder;
    }
}
