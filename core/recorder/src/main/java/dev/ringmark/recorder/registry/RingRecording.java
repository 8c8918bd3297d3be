package dev.ringmark.recorder.registry;

import dev.ringmark.filter.Trigger;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.format.StackEvents;
import dev.ringmark.options.EventOptions;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.recorder.host.PendingInterrupt;
import dev.ringmark.recorder.host.StderrMessages;
import dev.ringmark.recorder.writer.RecordingTarget;
import dev.ringmark.recorder.writer.SnapshotTrigger;
import dev.ringmark.recorder.writer.Throttle;
import dev.ringmark.ring.RingSet;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.ServiceNote;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The writers' side of one running recording: its options, rings and catalog. Guarded by the {@link Registry}. */
public final class RingRecording {
    private final RecordingFiles files;
    private final RingSet rings;
    private final RecordingClock clock;
    private final Catalog catalog;
    private final SnapshotTrigger snapshotTrigger;
    private final StderrMessages messages;
    private RecordingOptions options;

    /** Every type that it has ever selected, by id. How a type is stored never changes. */
    private final Map<Integer, RecordingTarget> selected = new HashMap<>();

    private final List<RecordingTarget> waiting = new ArrayList<>();
    private final Set<String> otherNames = new HashSet<>();
    private final Map<String, ServiceNote> notes = new HashMap<>();
    private boolean failureReported;

    public RingRecording(RecordingFiles files, RingSet rings, RecordingClock clock, StderrMessages messages) {
        this.clock = clock;
        this.files = files;
        this.rings = rings;
        this.messages = messages;
        options = files.info().options();
        catalog = files.catalog();
        snapshotTrigger = new SnapshotTrigger(files.rings(), options.storage().triggerIntervalNs());
    }

    public RecordingFiles files() {
        return files;
    }

    public RingSet rings() {
        return rings;
    }

    public void tick() {
        clock.tick();
        files.rings().publishStamping(clock.stamping());
        files.rings().publishSuspended(clock.suspendedNs());
        snapshotTrigger.noteSiblingTriggers(files.rings().siblingTriggers().latest());
    }

    public RecordingOptions options() {
        return options;
    }

    /** Copies only the enable and disable switches from the other options. */
    void switchAs(RecordingOptions other) {
        options = options.withSwitchesOf(other);
    }

    boolean selects(Definition definition) {
        return definition.owner() == null
                ? options.selects(definition.type())
                : equals(definition.owner()) && options.keeps(definition.type());
    }

    /** Returns whether the note differs from the previous one on its topic. */
    boolean note(ServiceNote note) {
        ServiceNote before = note.text().isEmpty() ? notes.remove(note.topic()) : notes.put(note.topic(), note);
        if (before == null ? note.text().isEmpty() : before.text().equals(note.text())) {
            return false;
        }
        try {
            PendingInterrupt.runWithFlagCleared(() -> {
                catalog.appendNote(note);
                return note;
            });
        } catch (IOException | SecurityException noRoom) {
            if (note.kind() == ServiceNote.Kind.WARNING && !note.text().isEmpty()) {
                messages.addOnce(note.text());
            }
        }
        return true;
    }

    /** The definition must have been passed to {@link #offer}, and be selected. */
    RecordingTarget targetOf(Definition definition) {
        return Objects.requireNonNull(selected.get(definition.type().id()));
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

    /** Returns the definitions that this recording selects, and adds them to the catalog, now or once there is room. */
    List<Definition> offer(List<Definition> definitions) {
        boolean failing = !waiting.isEmpty();
        List<Definition> found = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (Definition definition : definitions) {
            if (selects(definition)) {
                found.add(definition);
                select(definition);
            } else if ((definition.owner() == null || equals(definition.owner()))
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

    /** Appends the waiting types to the catalog. Returns true if there were any and the write succeeded. */
    boolean declareWaiting() {
        if (waiting.isEmpty()) {
            return false;
        }
        List<RecordedType> types = new ArrayList<>();
        for (RecordingTarget type : waiting) {
            types.add(type.recorded());
        }
        try {
            PendingInterrupt.runWithFlagCleared(() -> {
                catalog.append(types);
                return types;
            });
        } catch (IOException | SecurityException e) {
            if (!failureReported) {
                failureReported = true;
                messages.add("cannot declare " + types.get(0).type().name() + " in " + files.path() + ": "
                        + PrivateFiles.describe(e) + "; events of new types are counted as lost until there is room");
            }
            return false;
        }
        for (RecordingTarget type : waiting) {
            selected.put(type.recorded().type().id(), type.asDeclared());
        }
        waiting.clear();
        return true;
    }

    private void select(Definition definition) {
        EventType type = definition.type();
        if (!selected.containsKey(type.id())) {
            EventOptions events = options.events();
            List<Trigger> triggers = new ArrayList<>();
            for (Trigger trigger : events.triggers()) {
                if (trigger.watches(type.name())) {
                    triggers.add(trigger.appliedTo(type));
                }
            }
            // Samples that are kept need their stacks.
            boolean isNeeded = definition.owner() != null && StackEvents.includes(type.name());
            RecordingTarget added = new RecordingTarget(
                    rings,
                    events.apply(type, definition.thresholdNs()),
                    false,
                    events.omitsFailure(type),
                    isNeeded ? null : events.filter(),
                    isNeeded ? null : Throttle.of(events, type.name()),
                    triggers,
                    snapshotTrigger);
            selected.put(type.id(), added);
            waiting.add(added);
            for (String pattern : events.omissionsThatMatch(type)) {
                note(ServiceNote.ofOmission(pattern));
            }
        }
    }

    private void noteOthers(List<String> names) {
        try {
            if (!names.isEmpty()) {
                PendingInterrupt.runWithFlagCleared(() -> {
                    catalog.appendOthers(names);
                    return names;
                });
            }
        } catch (IOException | SecurityException noRoom) {
            // The names only serve the suggestions in a warning.
        }
    }
}
