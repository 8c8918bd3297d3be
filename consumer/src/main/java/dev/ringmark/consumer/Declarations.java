package dev.ringmark.consumer;

import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.Stamping;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.SpanFlags;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps up with the service's catalog, its clock and the types that it has used for spans, and so does a trace's metadata. */
final class Declarations {
    private final RecordingInfo info;
    private final Catalog catalog;
    private final SpanFlags spanFlags;
    private final List<RecordedType> types = new ArrayList<>();
    private final BitSet withSpans = new BitSet();
    private final TraceMetadata metadata;
    private final RingFile rings;
    private @Nullable Path file;
    private volatile int knownStamping;
    private volatile long knownSpanChanges;
    private volatile boolean unsaved;

    Declarations(RecordingFiles recording) {
        info = recording.info();
        catalog = recording.catalog();
        rings = recording.rings();
        spanFlags = rings.spanFlags();
        metadata = new TraceMetadata(info.traceId(), info.origin());
    }

    /** Call after looking at packets and before writing them: an event's declaration must reach the disk first. */
    void update() throws IOException {
        // In this order, because another thread that has read the news sets the flag beforehand.
        if (hasNews() || unsaved) {
            save();
        }
    }

    /** From now on that file is kept up to date. It holds what {@link #text} gave, or is about to be updated. */
    synchronized void follow(Path metadataFile) {
        file = metadataFile;
    }

    synchronized String text() {
        return metadata.text();
    }

    /** For a snapshot, which is a trace of its own. */
    synchronized String textFor(UUID traceId) {
        TraceMetadata other = new TraceMetadata(traceId, info.origin());
        other.state(Stamping.ofCode(knownStamping));
        for (RecordedType recorded : types) {
            other.declare(recorded);
            if (withSpans.get(recorded.type().index())) {
                other.declareSpans(recorded);
            }
        }
        return other.text();
    }

    synchronized KnownTypes types() {
        List<EventType> declared = new ArrayList<>();
        for (RecordedType recorded : types) {
            declared.add(recorded.type());
        }
        return new KnownTypes(declared, catalog.otherNames(), catalog.notes());
    }

    private boolean hasNews() {
        return catalog.hasUnread() || spanFlags.changes() != knownSpanChanges || rings.stampingCode() != knownStamping;
    }

    private synchronized void save() throws IOException {
        if (hasNews()) {
            unsaved = true;
            knownStamping = rings.stampingCode();
            metadata.state(Stamping.ofCode(knownStamping));
            // Before the catalog, which then has every type whose flag this counts.
            long spanChanges = spanFlags.changes();
            if (catalog.hasUnread()) {
                for (RecordedType recorded : catalog.readNew()) {
                    metadata.declare(recorded);
                    types.add(recorded);
                }
            }
            if (spanChanges != knownSpanChanges) {
                declareNewSpans();
                knownSpanChanges = spanChanges;
            }
        }
        if (unsaved && file != null) {
            PrivateFiles.replace(file, metadata.text());
        }
        unsaved = false;
    }

    private void declareNewSpans() {
        for (RecordedType recorded : types) {
            if (!withSpans.get(recorded.type().index()) && spanFlags.isSet(recorded.type())) {
                withSpans.set(recorded.type().index());
                metadata.declareSpans(recorded);
            }
        }
    }
}
