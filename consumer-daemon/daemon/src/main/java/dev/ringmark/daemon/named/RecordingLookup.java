package dev.ringmark.daemon.named;

import dev.ringmark.daemon.record.ProgramRecording;
import dev.ringmark.daemon.services.RunningServices;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RecordingInfo;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.ServiceSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds rings by a recording's name, by processes, or by both, whichever consumer drains them.
 *
 * @param name null for any
 * @param processes empty for any
 */
public record RecordingLookup(RunDirectory run, @Nullable String name, List<String> processes) {
    /**
     * Returns the flight recorders or the others, at least one. A dead service's flight recorder counts, since its rings
     * still hold its last events.
     *
     * @param problems told of rings that cannot be read
     */
    List<RecordingFiles> open(boolean overwriting, Consumer<String> problems) throws IOException {
        List<RecordingFiles> found = new ArrayList<>();
        SortedSet<String> otherKind = new TreeSet<>();
        SortedSet<String> known = new TreeSet<>();
        for (InstanceDirectory instance : instances(overwriting)) {
            for (RecordingDirectory recording : instance.recordings()) {
                try {
                    RecordingInfo info = recording.info();
                    known.add(info.name());
                    if (isMeant(info) && info.overwrites() == overwriting) {
                        found.add(recording.open());
                    } else if (isMeant(info)) {
                        otherKind.add(info.name());
                    }
                } catch (IOException e) {
                    if (recording.exists() && (name == null || recording.id().startsWith(name + "-"))) {
                        problems.accept(PrivateFiles.describe(e));
                    }
                }
            }
        }
        if (found.isEmpty()) {
            throw otherKind.isEmpty() ? whyNone(known, overwriting) : wrongKind(otherKind.first(), overwriting);
        }
        return found;
    }

    private List<InstanceDirectory> instances(boolean withDead) throws IOException {
        RunningServices services = RunningServices.in(run);
        List<InstanceDirectory> instances = new ArrayList<>();
        services.selectedBy(new ServiceSelector(false, processes, List.of(), List.of()))
                .forEach(service -> instances.add(service.directory()));
        if (withDead && processes.isEmpty()) {
            instances.addAll(services.deadWithRings());
        }
        return instances;
    }

    /** Excludes the recordings of {@code tail} and {@code top}, which keep no trace. */
    private boolean isMeant(RecordingInfo info) {
        boolean keepsTrace = info.drainer() != Drainer.COMMAND || info.name().equals(ProgramRecording.NAME);
        return keepsTrace && (name == null || name.equals(info.name()));
    }

    private IOException whyNone(SortedSet<String> known, boolean overwriting) throws IOException {
        if (!processes.isEmpty()) {
            return new IOException((processes.size() == 1 ? "the process has" : "the processes have") + " no recording"
                    + (name == null ? " that keeps a trace" : " named " + name)
                    + (known.isEmpty() ? "" : "; known: " + String.join(", ", known)));
        }
        RecordingNames requests = new RecordingNames(run);
        String wanted = Objects.requireNonNullElse(name, "");
        SortedMap<String, RecordingNames.Named> started = requests.all();
        RecordingNames.Named named = started.get(wanted);
        if (named == null) {
            known.addAll(started.keySet());
            return requests.unknown(wanted, known);
        }
        return named.readable().options().storage().whenFull().overwrite() == overwriting
                ? new IOException("no service is recording for " + wanted)
                : wrongKind(wanted, overwriting);
    }

    private static IOException wrongKind(String recording, boolean overwritingWanted) {
        return new IOException(
                overwritingWanted
                        ? "the recording " + recording + " is no flight recorder (--when-full overwrite), so its events"
                                + " are on disk already; 'ringmark rotate' finishes its chunk"
                        : "the recording " + recording + " is a flight recorder, which has no chunks; 'ringmark"
                                + " snapshot' saves its events");
    }
}
