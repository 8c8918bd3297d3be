package dev.ringmark.agent.methods;

import dev.ringmark.agent.weaving.ArgumentPacking;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The open calls of Kotlin {@code suspend} functions. One that has suspended ends when its caller's continuation gets
 * the result. That also holds for a function whose last act is to call another, which is never entered again.
 */
@SuppressWarnings("ReferenceEquality") // Continuations and calls are compared by identity.
final class SuspendedCalls {
    private static final int MAX_CONTINUATIONS = 200_000;
    private static final int MAX_CALLERS_SEARCHED = 256;
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final Continuations continuations;
    private final Function<Throwable, String> describe;
    private final Runnable countLoss;

    /** The innermost call for each continuation. It is weak, so a coroutine that never resumes can be collected. */
    private final Map<Key, Call> calls = new ConcurrentHashMap<>();

    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    /** Stands for the calls of a continuation that serves several at once, so that their results cannot be told apart. */
    private final Call ambiguous;

    SuspendedCalls(Continuations continuations, Function<Throwable, String> describe, Runnable countLoss) {
        this.continuations = continuations;
        this.describe = describe;
        this.countLoss = countLoss;
        ambiguous = new Call(new Key(null, null), new Object(), null);
    }

    /**
     * Makes a probe's beginning ignore resumptions, and keep its call. All handles take {@link ArgumentPacking#TYPE}.
     *
     * @param group if not null, calls within another of this group are ignored too
     */
    MethodHandle around(MethodHandle begin, MethodHandle continuation, @Nullable String group)
            throws ReflectiveOperationException {
        MethodHandle isNew =
                LOOKUP.bind(this, "isNew", MethodType.methodType(boolean.class, String.class, Object.class));
        MethodHandle keep = LOOKUP.bind(
                this, "keep", MethodType.methodType(Object.class, String.class, Object.class, Object.class));
        return MethodHandles.guardWithTest(
                MethodHandles.filterReturnValue(continuation, isNew.bindTo(group)),
                MethodHandles.foldArguments(MethodHandles.collectArguments(keep.bindTo(group), 1, continuation), begin),
                MethodHandles.empty(ArgumentPacking.TYPE));
    }

    /** For {@code ProbeWeaver#weaveResumptions}. */
    MethodHandle resumption() throws ReflectiveOperationException {
        MethodHandle resume =
                LOOKUP.bind(this, "resume", MethodType.methodType(void.class, Object.class, Object.class));
        return MethodHandles.permuteArguments(
                resume.asType(MethodType.genericMethodType(2)),
                ArgumentPacking.TYPE,
                ArgumentPacking.FIRST_REFERENCE,
                ArgumentPacking.FIRST_REFERENCE + 1);
    }

    /** Their spans never end, as their calls do not. */
    void forgetCollected() {
        for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
            calls.remove((Key) key);
        }
    }

    boolean isNew(@Nullable String group, @Nullable Object continuation) throws IllegalAccessException {
        return continuation == null
                || !(continuations.isResuming(continuation) || (group != null && isWithin(group, continuation)));
    }

    /** Before the function's code runs, since another thread may finish the call before this one has returned. */
    Object keep(@Nullable String group, Object span, @Nullable Object continuation) {
        forgetCollected();
        Call call = new Call(new Key(continuation, collected), span, group);
        if (continuation == null || calls.size() >= MAX_CONTINUATIONS) {
            call.abandon();
        } else {
            calls.merge(call.key, call, this::nest);
        }
        return call;
    }

    void resume(Object continuation, @Nullable Object result) throws IllegalAccessException {
        if (calls.isEmpty()) {
            return;
        }
        Key key = new Key(continuation, null);
        Call innermost = calls.get(key);
        if (innermost == null || innermost == ambiguous || !calls.remove(key, innermost)) {
            return;
        }
        Throwable failure = continuations.failureIn(result);
        for (Call call = innermost; call != null; call = call.outer) {
            if (failure == null) {
                OpenCall.end(call.span, result, 0);
            } else {
                OpenCall.endFailed(call.span, describe.apply(failure));
            }
        }
    }

    /** Follows the coroutine's callers, since a wrapper may call on from another thread. */
    private boolean isWithin(String group, Object continuation) throws IllegalAccessException {
        Object caller = continuation;
        for (int depth = 0; caller != null && depth < MAX_CALLERS_SEARCHED; depth++) {
            for (Call call = calls.get(new Key(caller, null)); call != null; call = call.outer) {
                if (group.equals(call.group)) {
                    return true;
                }
            }
            caller = continuations.callerOf(caller);
        }
        return false;
    }

    /** A tail call passes its continuation on. Any other second use is by code that shares one among its calls. */
    private Call nest(Call outer, Call inner) {
        if (outer != ambiguous && outer.isRunningOn(inner.threadId)) {
            inner.outer = outer;
            return inner;
        }
        for (Call call = outer; call != null && call != ambiguous; call = call.outer) {
            call.abandon();
        }
        inner.abandon();
        return ambiguous;
    }

    private final class Call implements OpenCall {
        final Key key;
        final Object span;
        final @Nullable String group;
        final long threadId = Thread.currentThread().getId();

        /** Set before the map publishes this call. */
        @Nullable
        Call outer;

        private boolean hasSuspended;
        private boolean isAbandoned;

        Call(Key key, Object span, @Nullable String group) {
            this.key = key;
            this.span = span;
            this.group = group;
        }

        @Override
        public void accept(@Nullable Object returned, long bits) {
            if (Continuations.isSuspension(returned)) {
                suspend();
            } else {
                forget();
                OpenCall.end(span, returned, bits);
            }
        }

        @Override
        public void fail(@Nullable String reason) {
            forget();
            OpenCall.endFailed(span, reason);
        }

        synchronized boolean isRunningOn(long thread) {
            return !hasSuspended && thread == threadId;
        }

        /** Its end is lost if it suspends, before this or after. */
        synchronized void abandon() {
            isAbandoned = true;
            if (hasSuspended) {
                countLoss.run();
            }
        }

        private synchronized void suspend() {
            hasSuspended = true;
            if (isAbandoned) {
                countLoss.run();
            }
        }

        private void forget() {
            if (outer == null) {
                calls.remove(key, this);
            } else {
                calls.replace(key, this, outer);
            }
        }
    }

    /** Compares by identity, so that no method of a continuation is called. */
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(@Nullable Object continuation, @Nullable ReferenceQueue<Object> queue) {
            super(continuation, queue);
            hash = System.identityHashCode(continuation);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object continuation = get();
            return other == this || (other instanceof Key key && continuation != null && key.refersTo(continuation));
        }
    }
}
