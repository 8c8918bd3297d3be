package dev.ringmark.recorder;

import dev.ringmark.format.RecordedType;
import dev.ringmark.ring.RingSet;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The writers' side of one running recording: its options, rings and catalog. Guarded by the {@link Registry}. */
final class RingRecording {
    private final RecordingFiles files;
    private final RecordingOptions options;
    private final RingSet rings;
    private final Catalog catalog;
    private final Reports reports;

    /** By the types' indexes. Without its declaration one event would make a whole trace unreadable. */
    private final BitSet offered = new BitSet();

    private final BitSet declared = new BitSet();
    private final List<RecordedType> waiting = new ArrayList<>();
    private long stateDumpsSeen;
    private boolean failureReported;

    RingRecording(RecordingFiles files, RecordingOptions options, RingSet rings, Reports reports) {
        this.files = files;
        this.options = options;
        this.rings = rings;
        this.reports = reports;
        catalog = files.catalog();
    }

    RecordingFiles files() {
        return files;
    }

    RingSet rings() {
        return rings;
    }

    boolean selects(Definition definition) {
        return options.selects(definition.type());
    }

    Outlet outletFor(Definition definition) {
        return new Outlet(
                rings, recordedType(definition), declared.get(definition.type().index()));
    }

    List<Definition> selected(List<Definition> definitions) {
        List<Definition> selected = new ArrayList<>();
        for (Definition definition : definitions) {
            if (selects(definition)) {
                selected.add(definition);
            }
        }
        return selected;
    }

    /** Declares the definitions that this recording selects, now or when there is room, and returns them. */
    List<Definition> offer(List<Definition> definitions) {
        List<Definition> selected = selected(definitions);
        boolean failing = !waiting.isEmpty();
        for (Definition definition : selected) {
            if (!offered.get(definition.type().index())) {
                offered.set(definition.type().index());
                waiting.add(recordedType(definition));
            }
        }
        if (!failing) {
            declareWaiting();
        }
        return selected;
    }

    /** Returns whether types were waiting and no longer are. */
    boolean declareWaiting() {
        if (waiting.isEmpty()) {
            return false;
        }
        try {
            PendingInterrupt.setAsideFor(() -> {
                catalog.append(waiting);
                return waiting;
            });
        } catch (IOException e) {
            if (!failureReported) {
                failureReported = true;
                reports.add("cannot declare " + waiting.get(0).type().name() + " in " + files.path() + ": "
                        + PrivateFiles.describe(e) + "; events of new types are counted as lost until there is room");
            }
            return false;
        }
        for (RecordedType recorded : waiting) {
            declared.set(recorded.type().index());
        }
        waiting.clear();
        return true;
    }

    /** Whether the consumer has asked for a state dump since the last call. For the control thread. */
    boolean takeStateDumpRequest() {
        long before = stateDumpsSeen;
        stateDumpsSeen = files.rings().stateDumpRequests();
        return stateDumpsSeen != before;
    }

    private RecordedType recordedType(Definition definition) {
        return options.apply(definition.type(), definition.thresholdNs());
    }
}
