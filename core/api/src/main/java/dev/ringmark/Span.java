package dev.ringmark;

import dev.ringmark.spi.ArgumentKinds;
import org.jspecify.annotations.Nullable;

/**
 * A timed piece of work, begun by a marker's or tracepoint's {@code span}. Only Ringmark implements this.
 *
 * <pre>{@code
 * try (Span span = QUERY.span(table)) { ... }
 *
 * Rows rows = QUERY.span(table).call(() -> database.read(table));
 * }</pre>
 *
 * <p>Spans may nest and overlap, and any thread may fail or close one. One that begins while its definition is off
 * does nothing and costs nothing.
 */
public non-sealed interface Span extends AutoCloseable, EndOverloads {
    /** Notes that the work failed, as the exception's class and message. The first failure is the one that is kept. */
    void fail(@Nullable Throwable cause);

    /** Notes that the work failed for that reason. Both overloads ignore null. */
    void fail(@Nullable String reason);

    /**
     * Ends the span with the values of its {@link Attribute#result(String) result}: one for each conversion of a
     * marker's, or the record of a tracepoint's. It takes any number of arguments, and boxes none of up to four.
     *
     * <pre>{@code
     * static final Marker HTTP = Marker.define("http:request", "path %s", Attribute.result("status %d route %s"));
     *
     * try (Span span = HTTP.span(path)) {
     *     ...
     *     span.end(404, "/book/{id}");
     * }
     * }</pre>
     *
     * <p>Any value may be null. Arguments that do not fit are reported once, and the span ends without them.
     */
    default void end(
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object @Nullable ... rest) {
        @Nullable Object[] all = ArgumentLists.join(new Object[] {a, b, c, d, e}, rest);
        SpanEnds.end(this, ArgumentKinds.LIST, 0, 0, 0, 0, all, null, null, null);
    }

    /** Ends the span, with null for each value of its result. Once it has ended, further calls do nothing. */
    @Override
    void close();

    /** Runs the work and ends the span. Whatever the work throws is noted as the failure, and rethrown. */
    default <T extends @Nullable Object, E extends Throwable> T call(Work<T, E> work) throws E {
        try {
            return work.call();
        } catch (Throwable failure) {
            fail(failure);
            throw failure;
        } finally {
            close();
        }
    }

    /** Like {@link #call}, for work without a result. */
    default <E extends Throwable> void run(Task<E> task) throws E {
        try {
            task.run();
        } catch (Throwable failure) {
            fail(failure);
            throw failure;
        } finally {
            close();
        }
    }

    /**
     * For work that throws two kinds of checked exception, where {@link #call} and {@link #run} would declare their common
     * superclass. The classes only name them for the compiler.
     *
     * <pre>{@code
     * Rows rows = QUERY.span(table).throwing(IOException.class, SQLException.class).call(() -> load(table));
     * }</pre>
     */
    default <A extends Throwable, B extends Throwable> ThrowingSpan<A, B> throwing(Class<A> first, Class<B> second) {
        return new ThrowingSpan<>(this);
    }

    /** Work that has a result, and may throw a checked exception. */
    @FunctionalInterface
    interface Work<T extends @Nullable Object, E extends Throwable> {
        T call() throws E;
    }

    /** Work that may throw a checked exception. */
    @FunctionalInterface
    interface Task<E extends Throwable> {
        void run() throws E;
    }
}
