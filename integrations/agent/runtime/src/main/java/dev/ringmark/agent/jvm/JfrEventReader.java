package dev.ringmark.agent.jvm;

import dev.ringmark.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import jdk.jfr.consumer.EventStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Passes on each JFR event once: from the live stream, and then from a file that overlaps it in the same order. */
final class JfrEventReader {
    /** A flush visits the threads in turn, so it may have a clock reading and lack an event from just before it. */
    private static final long FLUSH_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final long source;
    private final LongConsumer writtenUntil;

    /** Guarded by this, like the rest. */
    private final JfrTranslator translator;

    private @Nullable RecordedEvent last;
    private EventStream stream;
    private long latestReadingNs;
    private boolean wasStarted;
    private boolean hasLeft;

    private record Identity(long type, long ticks, long thread) {
        static Identity of(RecordedEvent event) {
            RecordedThread thread = event.getThread();
            return new Identity(
                    event.getEventType().getId(), event.getLong("startTime"), thread == null ? 0 : thread.getId());
        }
    }

    /**
     * @param source what marks its own {@link ClockReading}s
     * @param writtenUntil told the time on the trace's clock up to which the stream has brought every event
     */
    JfrEventReader(JfrTranslator translator, Instant startTime, long source, LongConsumer writtenUntil)
            throws IOException {
        this.source = source;
        this.writtenUntil = writtenUntil;
        this.translator = translator;
        stream = open(startTime);
    }

    /** Blocks until the stream is closed. If it fails earlier, the clock readings will show the gap. */
    void follow() {
        try {
            EventStream next = nextStream();
            if (next != null) {
                next.start();
            }
        } catch (IOException | RuntimeException | LinkageError closedOrFailed) {
            // Such as when JFR deletes its files at the JVM's exit.
        }
        noteStreamEnd();
    }

    void leaveStream() {
        EventStream left;
        synchronized (this) {
            hasLeft = true;
            left = stream;
        }
        left.close();
    }

    synchronized void lose(String reason) {
        translator.lose(reason);
    }

    /** After {@link #leaveStream} the last events are still to come, from the file. */
    private synchronized void noteStreamEnd() {
        if (!hasLeft) {
            writtenUntil.accept(Long.MAX_VALUE);
        }
    }

    /** A stream ends if the heap runs out, so each call after the first opens a new one from that moment. */
    private synchronized @Nullable EventStream nextStream() throws IOException {
        if (wasStarted && !hasLeft) {
            stream.close();
            stream = open(Instant.now());
            translator.lose("the service ran out of heap");
        }
        wasStarted = true;
        return hasLeft ? null : stream;
    }

    private EventStream open(Instant startTime) throws IOException {
        EventStream opened = EventStream.openRepository();
        // Otherwise it skips what is flushed before its thread gets to read.
        opened.setStartTime(startTime);
        opened.setOrdered(false);
        opened.setReuse(false);
        opened.onEvent(this::fromStream);
        opened.onFlush(this::flush);
        opened.onError(failure -> lose(PrivateFiles.describe(failure)));
        return opened;
    }

    synchronized void finishFrom(Path file) {
        try {
            long seen = last == null ? 0 : countUpTo(last, file);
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
            // Checks twice, since no later flush will bring a missing reading.
            translator.checkForGap();
            translator.checkForGap();
        }
    }

    /**
     * An event that the file lacks is from before it or, if another JFR recording kept the stream going, from after it.
     */
    private static long countUpTo(RecordedEvent wanted, Path file) throws IOException {
        Identity identity = Identity.of(wanted);
        long earliest = Long.MAX_VALUE;
        long latest = Long.MIN_VALUE;
        long count = 0;
        try (RecordingFile events = new RecordingFile(file)) {
            while (events.hasMoreEvents()) {
                RecordedEvent event = events.readEvent();
                count++;
                if (Identity.of(event).equals(identity)) {
                    return count;
                }
                earliest = Math.min(earliest, event.getEndTime().toEpochMilli());
                latest = Math.max(latest, event.getEndTime().toEpochMilli());
            }
        }
        long endMs = wanted.getEndTime().toEpochMilli();
        return count > 0 && endMs - earliest > latest - endMs ? count : 0;
    }

    private synchronized void fromStream(RecordedEvent event) {
        if (!hasLeft && translator.reads(event)) {
            last = event;
            translator.accept(event);
            if (event.getEventType().getName().equals(ClockReading.NAME) && event.getLong("source") == source) {
                latestReadingNs = Math.max(latestReadingNs, event.getLong("nanoTime"));
            }
        }
    }

    private synchronized void flush() {
        if (!hasLeft) {
            translator.flush();
            translator.checkForGap();
            writtenUntil.accept(latestReadingNs - FLUSH_NS);
            translator.steer();
        }
    }
}
