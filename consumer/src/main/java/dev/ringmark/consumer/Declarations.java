package dev.ringmark.consumer;

import dev.ringmark.format.RecordedType;
import dev.ringmark.ring.SpanFlags;
import dev.ringmark.rundir.Catalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps a trace's metadata up with the service's catalog, and with the types that it has used for spans. */
final class Declarations {
    private final Catalog catalog;
    private final SpanFlags spanFlags;
    private final TraceDirectory trace;
    private final List<String> names = new ArrayList<>();
    private List<RecordedType> withoutSpans = new ArrayList<>();
    private volatile long knownSpanChanges;
    private volatile boolean unsaved;

    Declarations(Catalog catalog, SpanFlags spanFlags, TraceDirectory trace) {
        this.catalog = catalog;
        this.spanFlags = spanFlags;
        this.trace = trace;
    }

    /** Call after looking at packets and before writing them: an event's declaration must reach the disk first. */
    void update() throws IOException {
        // In this order, because another thread that has read the news sets the flag beforehand.
        if (hasNews() || unsaved) {
            save();
        }
    }

    synchronized List<String> names() {
        return List.copyOf(names);
    }

    private boolean hasNews() {
        return catalog.hasUnread() || spanFlags.changes() != knownSpanChanges;
    }

    private synchronized void save() throws IOException {
        if (hasNews()) {
            unsaved = true;
            // Before the catalog, which then has every type whose flag this counts.
            long spanChanges = spanFlags.changes();
            if (catalog.hasUnread()) {
                declareNewTypes();
            }
            if (spanChanges != knownSpanChanges) {
                declareNewSpans();
                knownSpanChanges = spanChanges;
            }
        }
        if (unsaved) {
            trace.saveMetadata();
            unsaved = false;
        }
    }

    private void declareNewTypes() throws IOException {
        for (RecordedType recorded : catalog.readNew()) {
            trace.metadata().declare(recorded);
            names.add(recorded.type().name());
            withoutSpans.add(recorded);
        }
    }

    private void declareNewSpans() {
        List<RecordedType> still = new ArrayList<>();
        for (RecordedType recorded : withoutSpans) {
            if (spanFlags.isSet(recorded.type())) {
                trace.metadata().declareSpans(recorded);
            } else {
                still.add(recorded);
            }
        }
        withoutSpans = still;
    }
}
