package dev.ringmark.recorder.registry;

import dev.ringmark.recorder.values.RecordShape;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The shape and tracepoints of one record class. Only the class and those tracepoints reference it strongly, so an
 * undeployed application's class loader can be collected.
 */
public final class RecordClass {
    private static final ClassValue<AtomicReference<@Nullable RecordClass>> KNOWN = new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable RecordClass> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private static final AtomicLong SERIALS = new AtomicLong();

    private final long serial = SERIALS.incrementAndGet();
    private final RecordShape shape;

    /** Guarded by the {@link Registry}. */
    final Map<String, Definition> tracepoints = new HashMap<>();

    private RecordClass(RecordShape shape) {
        this.shape = shape;
    }

    /** May load classes, so call it without a lock. Throws {@link IllegalArgumentException} for an unusable class. */
    public static RecordClass of(Class<?> type, MethodHandles.@Nullable Lookup lookup) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type.getName() + " is not a record");
        }
        AtomicReference<@Nullable RecordClass> known = KNOWN.get(type);
        if (known.get() == null) {
            known.compareAndSet(null, new RecordClass(RecordShape.of(type, lookup)));
        }
        return Objects.requireNonNull(known.get());
    }

    /** Distinguishes it from a class of the same name in another class loader. */
    long serial() {
        return serial;
    }

    RecordShape shape() {
        return shape;
    }
}
