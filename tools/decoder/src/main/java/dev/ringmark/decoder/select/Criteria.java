package dev.ringmark.decoder.select;

import dev.ringmark.decoder.Selection;
import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.filter.Filter;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An immutable copy of the conditions of a {@link Selection}, made when a cursor takes it. */
public record Criteria(
        long fromNs,
        long toNs,
        Predicate<String> names,
        Predicate<TracedProcess> processes,
        Selection.@Nullable Threads threads,
        Selection.@Nullable Requests requests,
        @Nullable Filter filter) {}
