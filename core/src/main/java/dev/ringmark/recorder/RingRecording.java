package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.ring.RingSet;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.EventSelection;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The writers' side of one running recording: its selection, rings and catalog. Guarded by the {@link Registry}. */
final class RingRecording {
    private final RecordingFiles files;
    private final EventSelection selection;
    private final RingSet rings;
    private final Catalog catalog;
    private final Reports reports;

    /** Selected, but not yet in the catalog. Without its declaration one event would make a whole trace unreadable. */
    private final Set<MarkerDefinition> waiting = new LinkedHashSet<>();

    private boolean failureReported;

    RingRecording(RecordingFiles files, EventSelection selection, RingSet rings, Reports reports) {
        this.files = files;
        this.selection = selection;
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

    boolean selects(MarkerDefinition marker) {
        return selection.selects(marker.type().name());
    }

    boolean isWaiting(MarkerDefinition marker) {
        return waiting.contains(marker);
    }

    List<MarkerDefinition> selected(Collection<MarkerDefinition> markers) {
        List<MarkerDefinition> selected = new ArrayList<>();
        for (MarkerDefinition marker : markers) {
            if (selects(marker)) {
                selected.add(marker);
            }
        }
        return selected;
    }

    /** Declares the markers that this recording selects, now or when there is room, and returns them. */
    List<MarkerDefinition> offer(Collection<MarkerDefinition> markers) {
        List<MarkerDefinition> selected = selected(markers);
        boolean failing = !waiting.isEmpty();
        waiting.addAll(selected);
        if (!failing) {
            declareWaiting();
        }
        return selected;
    }

    /** Returns the markers that were waiting and no longer are. */
    List<MarkerDefinition> declareWaiting() {
        if (waiting.isEmpty()) {
            return List.of();
        }
        List<MarkerDefinition> markers = List.copyOf(waiting);
        List<EventType> types = new ArrayList<>();
        for (MarkerDefinition marker : markers) {
            types.add(marker.type());
        }
        try {
            PendingInterrupt.setAsideFor(() -> {
                catalog.append(types);
                return types;
            });
        } catch (IOException e) {
            if (!failureReported) {
                failureReported = true;
                reports.add("cannot declare marker " + types.get(0).name() + " in " + files.path() + ": "
                        + PrivateFiles.describe(e) + "; events of new markers are counted as lost until there is room");
            }
            return List.of();
        }
        waiting.clear();
        return markers;
    }
}
