package dev.ringmark.consumer;

import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.Stamping;
import dev.ringmark.format.TraceMetadata;
import dev.ringmark.options.KernelSource;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingFile;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps a trace's CTF metadata file in step with the service's catalog, clock and use flags. */
final class MetadataUpdater {
    private final RecordingInfo info;
    private final Catalog catalog;

    private final List<RecordedType> types = new ArrayList<>();
    private final List<EventType> kernelTypes;
    private Declared declared;
    private final RingFile rings;
    private @Nullable Path file;
    private long fileBytes;
    private volatile int knownStamping;
    private volatile long knownUseChanges;
    private volatile boolean unsaved;

    MetadataUpdater(RecordingFiles recording) {
        info = recording.info();
        catalog = recording.catalog();
        rings = recording.rings();

        KernelSource kernel = info.options().kernel();
        kernelTypes = kernel == null ? List.of() : kernel.types();
        declared = new Declared(info.traceId());
    }

    /** Call after reading packets and before writing them: an event's declaration must reach the disk first. */
    void update() throws IOException {
        // In this order, because a thread that consumes the changes sets the flag first.
        if (hasChanges() || unsaved) {
            save();
        }
    }

    /** Switches to updating that file. It must hold what {@link #text} gave, or be about to be rewritten. */
    synchronized void follow(Path metadataFile) throws IOException {
        file = metadataFile;
        fileBytes = PrivateFiles.sizeOf(metadataFile);
    }

    /** False if somebody has deleted or changed the file. */
    synchronized boolean isFileIntact() throws IOException {
        return file == null || (fileBytes > 0 && PrivateFiles.sizeOf(file) == fileBytes);
    }

    /** Atomically replaces the file with the current metadata. */
    synchronized void rewrite() throws IOException {
        if (file != null) {
            PrivateFiles.replace(file, text());
            fileBytes = PrivateFiles.sizeOf(file);
        }
    }

    synchronized String text() {
        return declared.metadata.text();
    }

    /** For a snapshot, which is a trace of its own. */
    synchronized String textFor(UUID traceId) {
        Declared other = new Declared(traceId);
        other.addUsed();
        return other.metadata.text();
    }

    synchronized KnownTypes types() {
        List<EventType> known = new ArrayList<>(kernelTypes);
        for (RecordedType recorded : types) {
            known.add(recorded.type());
        }
        return new KnownTypes(known, catalog.otherNames(), catalog.notes());
    }

    private boolean hasChanges() {
        return catalog.hasUnread() || rings.useChanges() != knownUseChanges || rings.stampingCode() != knownStamping;
    }

    private synchronized void save() throws IOException {
        if (hasChanges()) {
            unsaved = true;
            knownStamping = rings.stampingCode();

            // Read before the catalog, so that the catalog has every type whose flag is counted here.
            long useChanges = rings.useChanges();
            if (catalog.hasUnread()) {
                types.addAll(catalog.readNew());
            }
            knownUseChanges = useChanges;
        }
        if (unsaved) {
            // An OutOfMemoryError may have left half a declaration.
            declared = declared.isWhole ? declared : new Declared(info.traceId());
            declared.addUsed();
            rewrite();
        }
        unsaved = false;
    }

    /** The metadata text, and which types it declares so far. */
    private final class Declared {
        final TraceMetadata metadata;
        final BitSet withInstants = new BitSet();
        final BitSet withSpans = new BitSet();
        boolean isWhole = true;

        Declared(UUID traceId) {
            metadata = new TraceMetadata(traceId, info.traceId(), info.origin());
            for (EventType type : kernelTypes) {
                metadata.declare(RecordedType.plain(type));
            }
        }

        void addUsed() {
            isWhole = false;
            metadata.state(Stamping.ofCode(knownStamping));
            for (RecordedType recorded : types) {
                EventType type = recorded.type();
                if (!withInstants.get(type.index())
                        && (!rings.flagsInstants() || rings.instantFlags().isSet(type))) {
                    withInstants.set(type.index());
                    metadata.declare(recorded);
                }
                if (!withSpans.get(type.index()) && rings.spanFlags().isSet(type)) {
                    withSpans.set(type.index());
                    metadata.declareSpans(recorded);
                }
            }
            isWhole = true;
        }
    }
}
