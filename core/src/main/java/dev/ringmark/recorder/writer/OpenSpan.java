package dev.ringmark.recorder.writer;

import dev.ringmark.spi.ActiveSpan;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What the generated spans have in common: a failure, and ending exactly once, though a time-out and a completion may
 * race to do it.
 *
 * <p>An atomic operation on a span would keep the JIT compiler from leaving out its allocation. So the thread that began
 * it and any other first each raise a flag and look at the other's, and they need one only if both have.
 */
abstract class OpenSpan extends ActiveSpan {
    private static final AtomicIntegerFieldUpdater<OpenSpan> WON =
            AtomicIntegerFieldUpdater.newUpdater(OpenSpan.class, "won");

    private final Thread opener = Thread.currentThread();
    private volatile boolean endedByOpener;
    private volatile boolean wantedByOther;

    @SuppressWarnings("UnusedVariable") // Through WON.
    private volatile int won;

    /** A {@code Throwable} or a {@code String}. */
    private volatile @Nullable Object failure;

    /** So short, like the next, that it is inlined even in a {@code catch} block that has never run. */
    @Override
    public final void fail(@Nullable Throwable cause) {
        keepFirst(cause);
    }

    @Override
    public final void fail(@Nullable String reason) {
        keepFirst(reason);
    }

    final @Nullable Object failure() {
        return failure;
    }

    /** For a span that never began. */
    final void cancel() {
        endedByOpener = true;
    }

    /** If not, the caller tries {@link #endAlone}, and then {@link #contendForEnd}. */
    final boolean hasEnded() {
        return endedByOpener;
    }

    final boolean endAlone() {
        if (!isOpener()) {
            return false;
        }
        endedByOpener = true;
        return !wantedByOther;
    }

    final boolean contendForEnd() {
        if (!isOpener()) {
            wantedByOther = true;
            if (endedByOpener) {
                return false;
            }
        }
        return WON.compareAndSet(this, 0, 1);
    }

    private void keepFirst(@Nullable Object given) {
        if (failure == null) {
            failure = given;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A thread's equals may be overridden.
    private boolean isOpener() {
        return Thread.currentThread() == opener;
    }
}
