package dev.ringmark;

import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.CallSites;
import dev.ringmark.spi.EventWriter;
import org.jspecify.annotations.Nullable;

/**
 * Passes a marker's calls, which come from the generated {@code MarkOverloads}, to its current {@link EventWriter}s. It
 * is a record so that the JIT compiler constant-folds its fields; see {@link CallSites}.
 */
record SwitchedMarker(String name, CallSites sites) implements Marker {
    @Override
    public boolean enabled() {
        return sites.isOn();
    }

    void write(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        CallSites.writerAt(sites.event())
                .write(kinds, a, b, c, d, objectA, objectB, objectC, objectD, null, null, null, null);
    }

    Span begin(
            int kinds,
            long a,
            long b,
            long c,
            long d,
            @Nullable Object objectA,
            @Nullable Object objectB,
            @Nullable Object objectC,
            @Nullable Object objectD) {
        return CallSites.writerAt(sites.span())
                .write(kinds, a, b, c, d, objectA, objectB, objectC, objectD, null, null, null, null);
    }

    void writeBoxed(
            int count,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h) {
        CallSites.writerAt(sites.event()).write(ArgumentKinds.objects(count), 0, 0, 0, 0, a, b, c, d, e, f, g, h);
    }

    Span beginBoxed(
            int count,
            @Nullable Object a,
            @Nullable Object b,
            @Nullable Object c,
            @Nullable Object d,
            @Nullable Object e,
            @Nullable Object f,
            @Nullable Object g,
            @Nullable Object h) {
        return CallSites.writerAt(sites.span()).write(ArgumentKinds.objects(count), 0, 0, 0, 0, a, b, c, d, e, f, g, h);
    }

    @Override
    public String toString() {
        return "Marker " + name;
    }
}
