package dev.ringmark;

import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.CallSites;
import dev.ringmark.spi.NoOp;
import dev.ringmark.spi.Recorder;
import java.lang.invoke.MutableCallSite;
import java.util.function.Consumer;

/** Passes a tracepoint's calls to its current writers, as {@link SwitchedMarker} does for a marker. */
record SwitchedTracepoint<T extends Record>(String name, Class<T> type, CallSites sites) implements Tracepoint<T> {
    @Override
    public boolean enabled() {
        return sites.isOn();
    }

    @Override
    public void emit(T event) {
        write(sites.event(), event);
    }

    @Override
    public Span span(T event) {
        return write(sites.span(), event);
    }

    private static Span write(MutableCallSite site, Object event) {
        return CallSites.writerAt(site)
                .write(ArgumentKinds.OBJECT, 0, 0, 0, 0, event, null, null, null, null, null, null, null);
    }

    @Override
    public Attachment attach(Consumer<? super T> probe) {
        return sites.definition() == null ? NoOp.INSTANCE : Recorder.get().attach(name, type, probe);
    }

    @Override
    public Attachment feed(Marker marker, Consumer<? super T> probe) {
        CallSites fed = marker instanceof SwitchedMarker switched ? switched.sites() : null;
        return sites.definition() == null ? NoOp.INSTANCE : Recorder.get().feed(name, type, fed, probe);
    }

    @Override
    public String toString() {
        return "Tracepoint " + name;
    }
}
