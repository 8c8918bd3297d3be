package dev.ringmark.rundir;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Finds the flight recorders of a process's other instances, such as the agent beside the service's own copy. A
 * snapshot is of the whole process. What cannot be read has just ended, or is reported by its own consumer.
 */
public final class SiblingRecordings {
    private SiblingRecordings() {}

    /** All that are running in the other instances of that one's process. */
    public static List<RecordingFiles> allBeside(RunDirectory run, InstanceInfo instance) throws IOException {
        return among(run.instances(), instance.id(), instance.process());
    }

    /** The other parts of one recording: those for the same request, or that the process drains to the same output. */
    public static List<RecordingFiles> of(RecordingFiles recording) {
        InstanceDirectory instance = recording.directory().instance();
        try {
            List<RecordingFiles> siblings = among(
                    RunDirectory.instancesIn(
                            Objects.requireNonNull(instance.path().getParent())),
                    instance.id(),
                    recording.info().origin().process());
            siblings.removeIf(other -> !isSameRecording(recording, other));
            return siblings;
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    /**
     * Has the consumers of its siblings take snapshots too, unless one of those has asked for this snapshot. Returns
     * whether it asked any.
     */
    public static boolean passTriggerOn(RecordingFiles recording) {
        List<RecordingFiles> siblings = of(recording);
        // Checked after the search, so that two triggers at once seldom ask each other.
        if (recording.rings().siblingTriggers().isPending()) {
            return false;
        }
        for (RecordingFiles sibling : siblings) {
            sibling.rings().siblingTriggers().request();
        }
        return !siblings.isEmpty();
    }

    private static boolean isSameRecording(RecordingFiles one, RecordingFiles other) {
        return one.info().drainer() == Drainer.SERVICE
                ? other.info().drainer() == Drainer.SERVICE
                        && other.info().output().equals(one.info().output())
                : other.directory().id().equals(one.directory().id());
    }

    private static List<RecordingFiles> among(List<InstanceDirectory> instances, String ownId, String process) {
        List<RecordingFiles> found = new ArrayList<>();
        for (InstanceDirectory instance : instances) {
            try {
                if (!process.isEmpty()
                        && !instance.id().equals(ownId)
                        && instance.info().process().equals(process)) {
                    for (RecordingDirectory recording : instance.recordings()) {
                        addIfRunning(recording, found);
                    }
                }
            } catch (IOException goneOrAnotherLayout) {
                // The others are still found.
            }
        }
        return found;
    }

    private static void addIfRunning(RecordingDirectory recording, List<RecordingFiles> found) {
        try {
            RecordingFiles files = recording.info().overwrites() ? recording.open() : null;
            if (files != null && !files.rings().isClosed()) {
                found.add(files);
            }
        } catch (IOException endedOrDamaged) {
            // The others are still found.
        }
    }
}
