package dev.ringmark.decoder.streams;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Orders streams by the time of their next event, and those of equal time by their rank. */
public final class StreamHeap {
    /** A binary min-heap in two arrays, so that a comparison seldom follows a reference. */
    private @Nullable StreamReader[] streams = new StreamReader[16];

    private long[] timesNs = new long[streams.length];
    private int size;

    /** The earliest due time among all streams but the first. */
    private long runnerUpNs = Long.MAX_VALUE;

    /** Takes a stream that has been advanced to an event. */
    public void add(StreamReader stream) {
        if (size == streams.length) {
            streams = Arrays.copyOf(streams, 2 * size);
            timesNs = Arrays.copyOf(timesNs, 2 * size);
        }
        long timeNs = stream.dueNs();
        int index = size++;
        for (; index > 0 && !precedes((index - 1) / 2, timeNs, stream); index = (index - 1) / 2) {
            move((index - 1) / 2, index);
        }
        timesNs[index] = timeNs;
        streams[index] = stream;
        noteRunnerUp();
    }

    public int size() {
        return size;
    }

    public StreamReader earliest() {
        return at(0);
    }

    public long runnerUpNs() {
        return runnerUpNs;
    }

    /** Whether any stream is due before that time. */
    public boolean hasBefore(long timeNs) {
        return size > 0 && timesNs[0] < timeNs;
    }

    /** Moves the earliest stream on by one event. If it has ended, drops it and returns false. */
    public boolean advanceEarliest() {
        StreamReader stream = earliest();
        if (stream.advance()) {
            long dueNs = stream.dueNs();
            if (dueNs < runnerUpNs) {
                timesNs[0] = dueNs;
            } else {
                sink(dueNs, stream);
            }
            return true;
        }
        size--;
        sink(timesNs[size], at(size));
        streams[size] = null;
        return false;
    }

    private void sink(long timeNs, StreamReader stream) {
        int index = 0;
        for (int child = 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && precedes(child + 1, timesNs[child], at(child))) {
                child++;
            }
            if (!precedes(child, timeNs, stream)) {
                break;
            }
            move(child, index);
            index = child;
        }
        timesNs[index] = timeNs;
        streams[index] = stream;
        noteRunnerUp();
    }

    private void noteRunnerUp() {
        runnerUpNs = Math.min(size > 1 ? timesNs[1] : Long.MAX_VALUE, size > 2 ? timesNs[2] : Long.MAX_VALUE);
    }

    private void move(int from, int to) {
        timesNs[to] = timesNs[from];
        streams[to] = streams[from];
    }

    private boolean precedes(int index, long timeNs, StreamReader stream) {
        return timesNs[index] < timeNs || (timesNs[index] == timeNs && at(index).rank < stream.rank);
    }

    private StreamReader at(int index) {
        return Objects.requireNonNull(streams[index]);
    }
}
