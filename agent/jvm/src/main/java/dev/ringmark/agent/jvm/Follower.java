package dev.ringmark.agent.jvm;

import dev.ringmark.rundir.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.consumer.EventStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Passes each JFR event on once: from the stream, and then from a file that overlaps it and has the same order. */
final class Follower {
    /** Guarded by this, like the rest. */
    private final Translator translator;

    private @Nullable RecordedEvent last;
    private boolean hasLeft;

    private record Identity(long type, long ticks, long thread) {
        static Identity of(RecordedEvent event) {
            RecordedThread thread = event.getThread();
            return new Identity(
                    event.getEventType().getId(), event.getLong("startTime"), thread == null ? 0 : thread.getId());
        }
    }

    Follower(Translator translator) {
        this.translator = translator;
    }

    /** Returns when the stream is closed. If it fails earlier, the clock readings will show the gap. */
    void follow(EventStream stream) {
        try {
            stream.setOrdered(false);
            stream.setReuse(false);
            stream.onEvent(this::fromStream);
            stream.onFlush(this::flush);
            stream.onError(this::failed);
            stream.start();
        } catch (RuntimeException | LinkageError | VirtualMachineError closedOrFailed) {
            // Such as when JFR deletes its files at the JVM's exit.
        }
    }

    synchronized void leaveStream() {
        hasLeft = true;
    }

    synchronized void finishFrom(Path file) {
        try {
            long seen = last == null ? 0 : countUpTo(Identity.of(last), file);
            try (RecordingFile events = new RecordingFile(file)) {
                while (events.hasMoreEvents()) {
                    RecordedEvent event = events.readEvent();
                    if (--seen < 0 && translator.reads(event)) {
                        translator.accept(event);
                    }
                }
            }
        } catch (IOException e) {
            translator.lose("JFR's last file cannot be read: " + PrivateFiles.describe(e));
        } finally {
            translator.flush();
            // No later flush will bring a reading.
            translator.checkForGap();
            translator.checkForGap();
        }
    }

    /** Zero if the file begins after that event. */
    private static long countUpTo(Identity wanted, Path file) throws IOException {
        try (RecordingFile events = new RecordingFile(file)) {
            for (long count = 1; events.hasMoreEvents(); count++) {
                if (Identity.of(events.readEvent()).equals(wanted)) {
                    return count;
                }
            }
        }
        return 0;
    }

    private synchronized void fromStream(RecordedEvent event) {
        if (!hasLeft && translator.reads(event)) {
            last = event;
            translator.accept(event);
        }
    }

    private synchronized void flush() {
        if (!hasLeft) {
            translator.flush();
            translator.checkForGap();
        }
    }

    private synchronized void failed(Throwable failure) {
        translator.lose(PrivateFiles.describe(failure));
    }
}
