package dev.ringmark.analysis.spans;

import dev.ringmark.decoder.EventCursor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives one instance of each operation, and only so many, for callers that keep something for each. Later ones share
 * the label {@link #OTHERS}.
 */
public final class BoundedOperations {
    public static final String OTHERS = "(other operations)";
    public static final int MAX = 5000;

    /** So that statements that are all different leave room for the routes. */
    public static final int MAX_PER_NAME = 2000;

    private final Operations operations;
    private final Map<Operation, Operation> known = new HashMap<>();
    private final Map<SpanName, Integer> countByName = new HashMap<>();
    private boolean overflowed;

    /** Goes by the fields that the definitions name. */
    public BoundedOperations(EventCursor cursor) {
        this(cursor, List.of());
    }

    /** A span that has any of the {@code chosenFields} goes by those. */
    public BoundedOperations(EventCursor cursor, List<String> chosenFields) {
        operations = new Operations(cursor, chosenFields);
    }

    /** As far as the event that the cursor is at tells it. */
    public Operation of(EventCursor event) {
        return bounded(operations.of(event));
    }

    /** Takes what {@link #of} gave for the span's beginning, or null if that was not seen. */
    public Operation ended(EventCursor end, @Nullable Operation begun) {
        if (begun == null) {
            return of(end);
        }
        return begun.label().equals(OTHERS) ? begun : bounded(operations.complete(begun, end));
    }

    public Operation bounded(Operation operation) {
        Operation same = operation.label().isEmpty() ? operation : known.get(operation);
        if (same != null) {
            return same;
        }
        boolean fits = known.size() < MAX && countByName.getOrDefault(operation.name(), 0) < MAX_PER_NAME;
        if (fits) {
            countByName.merge(operation.name(), 1, Integer::sum);
        }
        overflowed |= !fits;
        return known.computeIfAbsent(fits ? operation : new Operation(operation.name(), OTHERS), first -> first);
    }

    public boolean overflowed() {
        return overflowed;
    }
}
