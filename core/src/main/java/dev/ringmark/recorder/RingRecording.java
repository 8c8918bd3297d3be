package dev.ringmark.recorder;

import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.ring.RingSet;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.Note;
import dev.ringmark.rundir.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The writers' side of one running recording: its options, rings and catalog. Guarded by the {@link Registry}. */
final class RingRecording {
    private final RecordingFiles files;
    private final RingSet rings;
    private final RecordingClock clock;
    private final Catalog catalog;
    private final TriggerBell bell;
    private final Reports reports;
    private RecordingOptions options;

    /** By the types' ids. */
    private final Map<Integer, Selected> selected = new HashMap<>();

    private final List<Selected> waiting = new ArrayList<>();
    private final Set<String> otherNames = new HashSet<>();
    private final Map<String, Note> notes = new HashMap<>();
    private boolean failureReported;
    private long commitsSeen;

    /** A type that the recording has selected at some time. How it is stored never changes. */
    private static final class Selected {
        final RecordedType recorded;
        final @Nullable Admission admission;

        /** Without its declaration one event would make a whole trace unreadable. */
        boolean declared;

        Selected(RecordedType recorded, @Nullable Admission admission) {
            this.recorded = recorded;
            this.admission = admission;
        }
    }

    RingRecording(RecordingFiles files, RingSet rings, RecordingClock clock, Reports reports) {
        this.clock = clock;
        this.files = files;
        this.rings = rings;
        this.reports = reports;
        options = files.info().options();
        catalog = files.catalog();
        bell = new TriggerBell(files.rings().triggers(), options.storage().triggerIntervalNs());
    }

    RecordingFiles files() {
        return files;
    }

    RingSet rings() {
        return rings;
    }

    void tendClock() {
        clock.tick(rings::events);
        files.rings().publishStamping(clock.stamping());
    }

    /** The packets that were committed since the last call. */
    long newPackets() {
        long before = commitsSeen;
        commitsSeen = files.rings().commitCount();
        return commitsSeen - before;
    }

    void stopTendingClock() {
        clock.close();
    }

    RecordingOptions options() {
        return options;
    }

    /** Takes over which events the other options enable and disable, and nothing else. */
    void switchAs(RecordingOptions other) {
        options = options.withSwitchesOf(other);
    }

    boolean selects(Definition definition) {
        return definition.owner() == null
                ? options.selects(definition.type())
                : equals(definition.owner()) && options.keeps(definition.type());
    }

    /** Says whether it differs from the last on its topic. */
    boolean note(Note note) {
        Note before = note.text().isEmpty() ? notes.remove(note.topic()) : notes.put(note.topic(), note);
        if (before == null ? note.text().isEmpty() : before.text().equals(note.text())) {
            return false;
        }
        try {
            PendingInterrupt.setAsideFor(() -> {
                catalog.appendNote(note);
                return note;
            });
        } catch (IOException noRoom) {
            if (note.kind() == Note.Kind.WARNING && !note.text().isEmpty()) {
                reports.addOnce(note.text());
            }
        }
        return true;
    }

    /** For a definition that was offered and is selected. */
    Outlet outletFor(Definition definition) {
        Selected type = Objects.requireNonNull(selected.get(definition.type().id()));
        return new Outlet(rings, type.recorded, type.declared, type.admission);
    }

    List<Definition> selected(List<Definition> definitions) {
        List<Definition> found = new ArrayList<>();
        for (Definition definition : definitions) {
            if (selects(definition)) {
                found.add(definition);
            }
        }
        return found;
    }

    /** Declares the definitions that this recording selects, now or when there is room, and returns them. */
    List<Definition> offer(List<Definition> definitions) {
        boolean failing = !waiting.isEmpty();
        List<Definition> found = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (Definition definition : definitions) {
            if (selects(definition)) {
                found.add(definition);
                select(definition);
            } else if (definition.owner() == null
                    && otherNames.add(definition.type().name())) {
                others.add(definition.type().name());
            }
        }
        if (!failing) {
            declareWaiting();
            noteOthers(others);
        }
        return found;
    }

    /** Returns whether types were waiting and no longer are. */
    boolean declareWaiting() {
        if (waiting.isEmpty()) {
            return false;
        }
        List<RecordedType> types = new ArrayList<>();
        for (Selected type : waiting) {
            types.add(type.recorded);
        }
        try {
            PendingInterrupt.setAsideFor(() -> {
                catalog.append(types);
                return types;
            });
        } catch (IOException e) {
            if (!failureReported) {
                failureReported = true;
                reports.add("cannot declare " + types.get(0).type().name() + " in " + files.path() + ": "
                        + PrivateFiles.describe(e) + "; events of new types are counted as lost until there is room");
            }
            return false;
        }
        for (Selected type : waiting) {
            type.declared = true;
        }
        waiting.clear();
        return true;
    }

    private void select(Definition definition) {
        EventType type = definition.type();
        if (!selected.containsKey(type.id())) {
            RecordedType recorded = options.events().apply(type, definition.thresholdNs());
            if (definition.owner() != null && !recorded.hasThreshold()) {
                // A source's own threshold means that the span's values are known only at its end.
                recorded = new RecordedType(
                        recorded.type(), recorded.withTraceId(), recorded.withStack(), definition.thresholdNs());
            }
            Selected added = new Selected(recorded, Admission.of(options.events(), type, recorded.type(), bell));
            selected.put(type.id(), added);
            waiting.add(added);
        }
    }

    private void noteOthers(List<String> names) {
        try {
            if (!names.isEmpty()) {
                PendingInterrupt.setAsideFor(() -> {
                    catalog.appendOthers(names);
                    return names;
                });
            }
        } catch (IOException noRoom) {
            // They only improve a warning.
        }
    }
}
