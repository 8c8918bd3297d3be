package dev.ringmark.daemon.named;

import dev.ringmark.consumer.output.Spool;
import dev.ringmark.consumer.output.TraceDirectoryView;
import dev.ringmark.daemon.record.Deadline;
import dev.ringmark.daemon.services.RunningService;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.RecordingFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Consumer;

/** Asks the consumers of running recordings to finish their chunks. It touches only the ring files' headers. */
public final class Rotation {
    /** The consumer first waits for the service to flush, and then writes all that the rings hold. */
    private static final Duration LIMIT = Duration.ofSeconds(20);

    private final Consumer<String> messages;
    private final List<Path> finished = new ArrayList<>();
    private boolean failed;

    private record Asked(RecordingFiles files, int openChunk, long signal) {}

    private Rotation(Consumer<String> messages) {
        this.messages = messages;
    }

    /** Returns once the finished chunks hold the events from before the call. */
    public static SavedTraces run(RecordingLookup lookup, Consumer<String> messages) throws IOException {
        Rotation rotation = new Rotation(messages);
        List<Asked> waiting = new ArrayList<>();
        for (RecordingFiles files : lookup.open(false, rotation::fail)) {
            if (files.info().drainer() == Drainer.DAEMON && !lookup.run().hasDaemon()) {
                rotation.fail("no daemon is running to write " + files.info().name() + " of "
                        + RunningService.describe(files.info()) + "; start 'ringmark daemon' first");
            } else {
                NavigableMap<Integer, Path> chunks =
                        TraceDirectoryView.of(files).ctfDirectories();
                int openChunk = chunks.isEmpty() ? 0 : chunks.lastKey();
                waiting.add(
                        new Asked(files, openChunk, files.rings().rotations().request()));
            }
        }
        rotation.await(waiting);
        return new SavedTraces(rotation.finished, !rotation.failed);
    }

    private void await(List<Asked> waiting) {
        for (Deadline limit = Deadline.fromNow(LIMIT); !waiting.isEmpty() && !limit.isOver(); Deadline.pause()) {
            waiting.removeIf(this::isOver);
        }
        for (Asked asked : waiting) {
            fail("the consumer of " + RunningService.describe(asked.files().info()) + " has not started a new chunk in "
                    + LIMIT.toSeconds() + " s; it may be suspended, or unable to write");
        }
    }

    private boolean isOver(Asked asked) {
        RecordingFiles files = asked.files();
        boolean ended = files.rings().wasRemoved();
        if (files.rings().hasRotationFailed(asked.signal())) {
            fail("the consumer of " + RunningService.describe(files.info()) + " cannot write to "
                    + files.info().output()
                    + ", so no chunk was finished; its messages, or 'ringmark status', say why");
            return true;
        } else if (!ended && !files.rings().rotations().isServed(asked.signal())) {
            return false;
        }
        TraceDirectoryView place = TraceDirectoryView.of(files);
        try {
            NavigableMap<Integer, Path> chunks = place.ctfDirectories();
            if (chunks.isEmpty() && Spool.relayOf(place.path()) != null) {
                finished.add(place.path());
            } else if (chunks.isEmpty()) {
                messages.accept("the finished chunk of " + RunningService.describe(files.info()) + " is in "
                        + place.path() + ", as its consumer sees it");
            } else {
                finished.addAll(chunks.headMap(chunks.lastKey(), ended)
                        .tailMap(Math.min(asked.openChunk(), chunks.lastKey()), true)
                        .values());
            }
        } catch (IOException e) {
            fail("cannot list the chunks: " + PrivateFiles.describe(e));
        }
        return true;
    }

    private void fail(String message) {
        failed = true;
        messages.accept(message);
    }
}
