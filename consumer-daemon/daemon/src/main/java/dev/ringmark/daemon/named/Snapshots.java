package dev.ringmark.daemon.named;

import dev.ringmark.consumer.FlightRecorder;
import dev.ringmark.consumer.PendingSnapshot;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.OutputDirectory;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.daemon.view.ProcessView;
import dev.ringmark.format.SnapshotCause.Reason;
import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Saves what flight recorders hold, from this process. Their writers and their consumer are not involved. */
public final class Snapshots {
    private Snapshots() {}

    /**
     * Takes one snapshot of each, and reports its summary.
     *
     * @param output null for each recording's own directory, whose limits on size and age then apply
     */
    public static SavedTraces take(RecordingLookup lookup, @Nullable Path output, Consumer<String> messages)
            throws IOException {
        List<String> failures = new ArrayList<>();
        Consumer<String> problems = messages.andThen(failures::add);
        List<Path> snapshots = new ArrayList<>();
        List<RecordingFiles> recorders = lookup.open(true, problems);
        if (output != null) {
            OutputDirectory.prepare(output);
        }
        Map<RecordingFiles, PendingSnapshot> pending = new LinkedHashMap<>();
        for (RecordingFiles files : recorders) {
            try {
                boolean alive = files.directory().instance().isAlive();
                pending.put(files, recorderOf(files, output, problems).prepareSnapshot(Reason.COMMAND, alive));
            } catch (IOException e) {
                problems.accept(describeFailure(files, e));
            }
        }
        PendingSnapshot.takeAll(List.copyOf(pending.values()));
        pending.forEach((files, taken) -> {
            try {
                Summary snapshot = taken.result();
                messages.accept(snapshot.describe());
                snapshots.add(snapshot.directory());
            } catch (IOException e) {
                problems.accept(describeFailure(files, e));
            }
        });
        return new SavedTraces(snapshots, failures.isEmpty());
    }

    private static String describeFailure(RecordingFiles files, IOException cause) {
        return "cannot take a snapshot of " + RunningService.describe(files.info()) + ": "
                + PrivateFiles.describe(cause);
    }

    private static FlightRecorder recorderOf(RecordingFiles files, @Nullable Path output, Consumer<String> problems)
            throws IOException {
        if (output != null) {
            return new FlightRecorder(files, output.toAbsolutePath().normalize(), null, problems);
        } else if (ProcessView.isForeign(files.path()) || !Platform.isOwnedByThisUser(files.path())) {
            throw new IOException(files.path() + " belongs to another user, so name an output directory");
        }
        return FlightRecorder.inPlace(files, problems);
    }
}
