package dev.ringmark.decoder;

import java.util.List;

/** Orders streams by the time of their next event, and those of equal time by their place in the original list. */
final class StreamHeap {
    private final StreamReader[] streams;

    /** A binary min-heap in two arrays, so that a comparison follows no reference. */
    private final long[] timesNs;

    private final int[] places;
    private int size;

    /** Advances each stream to its first event. */
    StreamHeap(List<StreamReader> all) {
        streams = all.toArray(new StreamReader[0]);
        timesNs = new long[streams.length];
        places = new int[streams.length];
        for (int place = 0; place < streams.length; place++) {
            if (streams[place].advance()) {
                timesNs[size] = streams[place].timeNs();
                places[size++] = place;
            }
        }
        for (int index = size / 2 - 1; index >= 0; index--) {
            sink(index, timesNs[index], places[index]);
        }
    }

    boolean isEmpty() {
        return size == 0;
    }

    StreamReader earliest() {
        return streams[places[0]];
    }

    /** Moves the earliest stream on by one event, and drops it if it has ended. */
    void advanceEarliest() {
        StreamReader stream = earliest();
        if (stream.advance()) {
            sink(0, stream.timeNs(), places[0]);
        } else {
            size--;
            sink(0, timesNs[size], places[size]);
        }
    }

    void clear() {
        size = 0;
    }

    private void sink(int from, long timeNs, int place) {
        int index = from;
        for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && precedes(child + 1, timesNs[child], places[child])) {
                child++;
            }
            if (!precedes(child, timeNs, place)) {
                break;
            }
            timesNs[index] = timesNs[child];
            places[index] = places[child];
            index = child;
        }
        timesNs[index] = timeNs;
        places[index] = place;
    }

    private boolean precedes(int index, long timeNs, int place) {
        return timesNs[index] < timeNs || (timesNs[index] == timeNs && places[index] < place);
    }
}
