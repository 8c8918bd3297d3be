package dev.ringmark.consumer;

import dev.ringmark.format.EventType;
import dev.ringmark.rundir.Catalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps a trace's metadata up with the service's catalog. */
final class Declarations {
    private final Catalog catalog;
    private final TraceDirectory trace;
    private final List<String> names = new ArrayList<>();
    private volatile boolean unsaved;

    Declarations(Catalog catalog, TraceDirectory trace) {
        this.catalog = catalog;
        this.trace = trace;
    }

    /** Call after looking at packets and before writing them: an event's declaration must reach the disk first. */
    void update() throws IOException {
        // In this order, because another thread that has read the news sets the flag beforehand.
        if (catalog.hasUnread() || unsaved) {
            save();
        }
    }

    synchronized List<String> names() {
        return List.copyOf(names);
    }

    private synchronized void save() throws IOException {
        if (catalog.hasUnread()) {
            unsaved = true;
            List<EventType> types = catalog.readNew();
            trace.declare(types);
            for (EventType type : types) {
                names.add(type.name());
            }
        }
        if (unsaved) {
            trace.saveMetadata();
            unsaved = false;
        }
    }
}
