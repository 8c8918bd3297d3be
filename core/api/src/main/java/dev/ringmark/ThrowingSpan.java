package dev.ringmark;

import org.jspecify.annotations.Nullable;

/** A span for work that throws two kinds of checked exception. See {@link Span#throwing}. */
public final class ThrowingSpan<A extends Throwable, B extends Throwable> {
    private final Span span;

    ThrowingSpan(Span span) {
        this.span = span;
    }

    /** Like {@link Span#call}. */
    public <T extends @Nullable Object> T call(Work<T, A, B> work) throws A, B {
        try {
            return work.call();
        } catch (Throwable failure) {
            span.fail(failure);
            throw failure;
        } finally {
            span.close();
        }
    }

    /** Like {@link Span#run}. */
    public void run(Task<A, B> task) throws A, B {
        try {
            task.run();
        } catch (Throwable failure) {
            span.fail(failure);
            throw failure;
        } finally {
            span.close();
        }
    }

    /** Work that has a result. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object, A extends Throwable, B extends Throwable> {
        T call() throws A, B;
    }

    /** Work without a result. */
    @FunctionalInterface
    public interface Task<A extends Throwable, B extends Throwable> {
        void run() throws A, B;
    }
}
