package dev.ringmark.analysis.export;

import dev.ringmark.decoder.ValueVisitor;
import java.io.IOException;
import java.io.OutputStream;

/** Writes Perfetto's {@code Trace} message, of track descriptors and track events. */
final class PerfettoEncoder implements TimelineEncoder {
    private static final int TRACE_PACKET = 1;

    private static final int PACKET_TIMESTAMP = 8;
    private static final int PACKET_SEQUENCE_ID = 10;
    private static final int PACKET_TRACK_EVENT = 11;
    private static final int PACKET_TRACK_DESCRIPTOR = 60;

    private static final int TRACK_UUID = 1;
    private static final int TRACK_NAME = 2;
    private static final int TRACK_PROCESS = 3;
    private static final int TRACK_THREAD = 4;
    private static final int TRACK_PARENT_UUID = 5;

    private static final int PROCESS_PID = 1;
    private static final int PROCESS_NAME = 6;
    private static final int THREAD_PID = 1;
    private static final int THREAD_TID = 2;
    private static final int THREAD_NAME = 5;

    private static final int EVENT_TYPE = 9;
    private static final int EVENT_TRACK_UUID = 11;
    private static final int EVENT_NAME = 23;
    private static final int EVENT_FLOW_IDS = 47;
    private static final int EVENT_TERMINATING_FLOW_IDS = 48;

    private static final int SLICE_BEGIN = 1;
    private static final int SLICE_END = 2;
    private static final int INSTANT = 3;

    /** Above the uuids of processes, which are their ids, and of threads. */
    private static final long FIRST_SPAN_TRACK = 1L << 62;

    private static final long STATE_TRACK_BIT = 1L << 63;

    private final Batch batch;
    private final Protobuf out;
    private final DebugAnnotations annotations = new DebugAnnotations();
    private long nextSpanTrack = FIRST_SPAN_TRACK;
    private boolean empty = true;

    PerfettoEncoder(OutputStream stream) {
        batch = new Batch(stream);
        out = new Protobuf(batch.bytes());
    }

    /** Times count from 1970, unless the first event is earlier still. */
    @Override
    public long start(long firstNs) {
        return firstNs < 0 ? Timeline.dayBefore(firstNs) : 0;
    }

    @Override
    public void process(int pid, String name) throws IOException {
        beginTrack(pid)
                .begin(TRACK_PROCESS)
                .integer(PROCESS_PID, pid)
                .text(PROCESS_NAME, name)
                .end();
        endPacket();
    }

    @Override
    public void thread(Track track, String name) throws IOException {
        beginTrack(uuid(track))
                .begin(TRACK_THREAD)
                .integer(THREAD_PID, track.pid())
                .integer(THREAD_TID, track.tid())
                .text(THREAD_NAME, name)
                .end();
        endPacket();
    }

    @Override
    public void stateRow(Track track, String threadName) throws IOException {
        beginTrack(STATE_TRACK_BIT | uuid(track))
                .integer(TRACK_PARENT_UUID, uuid(track))
                .text(TRACK_NAME, "state");
        endPacket();
    }

    @Override
    public ValueVisitor arguments() {
        return annotations;
    }

    @Override
    public byte[] takeArguments() {
        return annotations.take();
    }

    @Override
    public void instant(Track track, String name, long timeNs, byte[] arguments) throws IOException {
        beginEvent(INSTANT, uuid(track), timeNs).text(EVENT_NAME, name).encoded(arguments);
        endPacket();
    }

    @Override
    public void slice(Slice slice) throws IOException {
        long uuid = switch (slice.row()) {
            case THREAD -> uuid(slice.track());
            case STATES -> STATE_TRACK_BIT | uuid(slice.track());
            case WAITS, OWN -> nextSpanTrack++;
        };
        if (slice.row() == Slice.Row.WAITS || slice.row() == Slice.Row.OWN) {
            // Perfetto shows the tracks of one parent and name as one. On a shared track it would pair ends by their
            // order.
            boolean isWait = slice.row() == Slice.Row.WAITS;
            beginTrack(uuid)
                    .integer(
                            TRACK_PARENT_UUID,
                            isWait ? uuid(slice.track()) : slice.track().pid())
                    .text(TRACK_NAME, isWait ? "waits" : slice.name());
            endPacket();
        }
        beginEvent(SLICE_BEGIN, uuid, slice.startNs())
                .text(EVENT_NAME, slice.name())
                .encoded(slice.arguments())
                .encoded(slice.outcome());
        Slice.Flow flow = slice.flow();
        if (flow != null) {
            out.fixed64(flow.isOutgoing() ? EVENT_FLOW_IDS : EVENT_TERMINATING_FLOW_IDS, flow.id());
        }
        endPacket();
        if (slice.endNs() != Slice.UNFINISHED) {
            beginEvent(SLICE_END, uuid, slice.endNs());
            endPacket();
        }
    }

    /** A file of no bytes would not be recognized. */
    @Override
    public void finish() throws IOException {
        if (empty) {
            beginPacket().end();
        }
        batch.flush();
    }

    private static long uuid(Track track) {
        return (long) track.pid() << (Integer.SIZE - 1) | (track.tid() & Integer.MAX_VALUE);
    }

    private Protobuf beginTrack(long uuid) {
        return beginPacket().begin(PACKET_TRACK_DESCRIPTOR).integer(TRACK_UUID, uuid);
    }

    private Protobuf beginEvent(int type, long trackUuid, long timeNs) {
        return beginPacket()
                .integer(PACKET_TIMESTAMP, timeNs)
                .begin(PACKET_TRACK_EVENT)
                .integer(EVENT_TYPE, type)
                .integer(EVENT_TRACK_UUID, trackUuid);
    }

    private Protobuf beginPacket() {
        empty = false;
        return out.begin(TRACE_PACKET).integer(PACKET_SEQUENCE_ID, 1);
    }

    /** Ends the track or event too. */
    private void endPacket() throws IOException {
        out.end().end();
        batch.endRecord();
    }
}
