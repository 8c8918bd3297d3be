package dev.ringmark.daemon.named;

import dev.ringmark.consumer.Recovery;
import dev.ringmark.consumer.Summary;
import dev.ringmark.consumer.output.TraceDirectoryView;
import dev.ringmark.daemon.record.Deadline;
import dev.ringmark.daemon.record.ForegroundRecording;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.Catalog;
import dev.ringmark.rundir.InstanceDirectory;
import dev.ringmark.rundir.KnownTypes;
import dev.ringmark.rundir.RecordingDirectory;
import dev.ringmark.rundir.RecordingFiles;
import dev.ringmark.rundir.RunDirectory;
import dev.ringmark.rundir.SelectionCheck;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Makes sure that a named recording's traces get finished: it waits for their consumer, or finishes them itself. */
final class RecordingFinisher {
    /** A service closes its rings within a tick, unless it is suspended. */
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    /** A daemon that has not claimed closed rings by then is not going to. */
    private static final Duration DAEMON_WAIT = Duration.ofSeconds(3);

    private static final Duration LIMIT = Duration.ofSeconds(30);

    private final RunDirectory run;
    private final String requestId;
    private final Consumer<String> messages;
    private final Set<RecordingDirectory> seen = new HashSet<>();
    private final List<RecordingFiles> pending = new ArrayList<>();
    private final Deadline closeWait = Deadline.fromNow(CLOSE_WAIT);
    private final Deadline agentCloseWait = Deadline.fromNow(ForegroundRecording.AGENT_STOP_WAIT);
    private final Deadline daemonWait = Deadline.fromNow(DAEMON_WAIT);
    private final List<KnownTypes> types = new ArrayList<>();
    private RecordingOptions options = RecordingOptions.DEFAULTS;
    private boolean failed;

    /** Must be created before the request is withdrawn, while the rings still say where their traces are. */
    RecordingFinisher(RunDirectory run, String requestId, Consumer<String> messages) throws IOException {
        this.run = run;
        this.requestId = requestId;
        this.messages = messages;
        findRings();
    }

    /** Whether no instance had rings for it. */
    boolean isEmpty() {
        return seen.isEmpty();
    }

    /** Reports each trace's summary, and says whether all are finished. */
    boolean await() throws IOException {
        SelectionCheck.afterwards(options, types).all().forEach(messages);
        Deadline limit = Deadline.fromNow(LIMIT);
        do {
            Deadline.pause();
            // A service may have been making its rings meanwhile.
            findRings();
            pending.removeIf(this::isOver);
        } while (!pending.isEmpty() && !limit.isOver());
        for (RecordingFiles files : pending) {
            fail("the consumer of " + RunningService.describe(files.info()) + " has not finished its trace in "
                    + LIMIT.toSeconds() + " s; the rings stay in " + files.path() + " until it does");
        }
        return !failed;
    }

    private void findRings() throws IOException {
        for (InstanceDirectory instance : run.instances()) {
            RecordingDirectory recording = instance.recording(requestId);
            if (recording.exists() && seen.add(recording)) {
                try {
                    RecordingFiles files = recording.open();
                    pending.add(files);
                    noteTypes(files);
                } catch (IOException e) {
                    if (recording.exists()) {
                        fail(PrivateFiles.describe(e));
                    }
                }
            }
        }
    }

    /** Must run while the recording's catalog still exists. */
    private void noteTypes(RecordingFiles files) {
        try {
            Catalog catalog = files.catalog();
            List<EventType> declared =
                    catalog.readNew().stream().map(RecordedType::type).toList();
            types.add(new KnownTypes(declared, catalog.otherNames(), catalog.notes()));
            options = files.info().options();
        } catch (IOException endedOrDamaged) {
            // Its consumer reports damage.
        }
    }

    private boolean isOver(RecordingFiles files) {
        try {
            if (files.directory().exists()) {
                return finishIfNobodyDoes(files);
            }
            String summary = TraceDirectoryView.of(files).summary();
            messages.accept(
                    summary != null
                            ? summary
                            : "the trace of " + RunningService.describe(files.info())
                                    + " has ended; as its consumer sees it," + " it is "
                                    + TraceDirectoryView.of(files).path());
            return true;
        } catch (IOException e) {
            fail("cannot finish the trace of " + RunningService.describe(files.info()) + ": " + PrivateFiles.describe(e)
                    + (files.directory().exists() ? "; its rings stay for 'ringmark recover'" : ""));
            return true;
        }
    }

    private boolean finishIfNobodyDoes(RecordingFiles files) throws IOException {
        if (!files.rings().isClosed() && !files.directory().instance().isDead()) {
            if ((files.info().options().agent().needsAgent() ? agentCloseWait : closeWait).isOver()) {
                messages.accept(
                        RunningService.describe(files.info()) + " did not stop recording in time; its trace ends here");
                files.rings().abandon();
                daemonWait.start();
            }
            return false;
        } else if (files.directory().isClaimed() || (run.hasDaemon() && !daemonWait.isOver())) {
            return false;
        }
        try {
            Summary summary = Recovery.finish(files, null, messages);
            if (summary != null) {
                messages.accept(summary.describe());
                failed |= !summary.intact();
            }
            return summary != null;
        } catch (IOException e) {
            if (files.directory().exists()) {
                throw e;
            }
            // Another consumer was quicker.
            return false;
        }
    }

    private void fail(String message) {
        failed = true;
        messages.accept(message);
    }
}
