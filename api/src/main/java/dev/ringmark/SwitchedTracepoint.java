package dev.ringmark;

import dev.ringmark.spi.EmitCall;
import dev.ringmark.spi.Inert;
import dev.ringmark.spi.Recorder;
import dev.ringmark.spi.Sites;
import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;

/** The counterpart of {@link SwitchedMarker}, which says why it is a record and why it throws. */
@SuppressWarnings("ReferenceEquality") // OFF is one particular handle.
record SwitchedTracepoint<T extends Record>(String name, Class<T> type, Sites sites) implements Tracepoint<T> {
    @Override
    public boolean enabled() {
        return sites.event().getTarget() != EmitCall.OFF;
    }

    @Override
    public void emit(T event) {
        MethodHandle target = sites.event().getTarget();
        if (target != EmitCall.OFF) {
            try {
                Span unused = (Span) target.invokeExact((Object) event);
            } catch (Throwable noStack) {
                throw (Error) noStack;
            }
        }
    }

    @Override
    public Span span(T event) {
        MethodHandle target = sites.span().getTarget();
        if (target == EmitCall.OFF) {
            return Inert.INSTANCE;
        }
        try {
            Span span = (Span) target.invokeExact((Object) event);
            return span == null ? Inert.INSTANCE : span;
        } catch (Throwable noStack) {
            throw (Error) noStack;
        }
    }

    @Override
    public Attachment attach(Consumer<? super T> probe) {
        return sites.definition() == null ? Inert.INSTANCE : Recorder.get().attach(name, type, probe);
    }

    @Override
    public Attachment feed(Marker marker, Consumer<? super T> probe) {
        Sites fed = marker instanceof SwitchedMarker switched ? switched.sites() : null;
        return sites.definition() == null ? Inert.INSTANCE : Recorder.get().feed(name, type, fed, probe);
    }

    @Override
    public String toString() {
        return "Tracepoint " + name;
    }
}
