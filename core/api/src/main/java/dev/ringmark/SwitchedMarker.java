package dev.ringmark;

import dev.ringmark.spi.ArgumentKinds;
import dev.ringmark.spi.EventWriter;
import dev.ringmark.spi.Sites;
import org.jspecify.annotations.Nullable;

/** Passes the calls of a marker to its {@link EventWriter}s. A record for the reason that {@link Sites} gives. */
record SwitchedMarker(String name, Sites sites) implements Marker {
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
        Sites.writerAt(sites.event())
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
        return Sites.writerAt(sites.span())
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
        Sites.writerAt(sites.event()).write(ArgumentKinds.objects(count), 0, 0, 0, 0, a, b, c, d, e, f, g, h);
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
        return Sites.writerAt(sites.span()).write(ArgumentKinds.objects(count), 0, 0, 0, 0, a, b, c, d, e, f, g, h);
    }

    @Override
    public String toString() {
        return "Marker " + name;
    }
}
