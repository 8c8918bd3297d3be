package dev.ringmark.agent.methods;

import dev.ringmark.Span;
import dev.ringmark.agent.weaving.Bridge;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A call that takes more to end than closing its span. A probe gives {@link Bridge} one of these, or a plain span. */
interface OpenCall extends AutoCloseable, ObjLongConsumer<@Nullable Object> {
    /** Ends it with the return value, which is one of the two. */
    @Override
    void accept(@Nullable Object object, long bits);

    void fail(@Nullable String reason);

    @Override
    default void close() {
        accept(null, 0);
    }

    static void end(Object call, @Nullable Object object, long bits) {
        if (call instanceof Span span) {
            span.close();
        } else {
            ((OpenCall) call).accept(object, bits);
        }
    }

    static void endFailed(Object call, @Nullable String reason) {
        if (call instanceof OpenCall open) {
            open.fail(reason);
            return;
        }
        try (Span span = (Span) call) {
            span.fail(reason);
        }
    }
}
