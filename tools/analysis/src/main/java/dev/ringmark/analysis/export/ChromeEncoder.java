package dev.ringmark.analysis.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.analysis.text.Escapes;
import dev.ringmark.analysis.text.JsonText;
import dev.ringmark.analysis.text.Timestamps;
import dev.ringmark.decoder.ValueVisitor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes Chrome's Trace Event Format, one event a line. */
final class ChromeEncoder implements TimelineEncoder {
    private static final byte[] NO_ARGUMENTS = {};

    /** Above the ids of platform threads, and those that {@link Tracks} makes up. */
    private static final int STATE_ROW_BITS = 3 << 29;

    private final Batch batch;
    private final Bytes<byte[]> out;
    private final JsonText json = new JsonText();

    /** Their number is bounded by the definitions and operations. */
    private final Map<String, byte[]> quotedNames = new HashMap<>();

    private boolean first = true;
    private long nextSpanId = 1;

    ChromeEncoder(OutputStream stream) {
        batch = new Batch(stream);
        out = batch.bytes();
    }

    /** Viewers read microseconds into doubles, which hold the nanoseconds only of times near the origin. */
    @Override
    public long start(long firstNs) {
        long originNs = Timeline.dayBefore(firstNs);
        out.append8bit("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"origin\":\"" + Timestamps.format(originNs)
                + "\"},\"traceEvents\":[");
        return originNs;
    }

    @Override
    public void process(int pid, String name) throws IOException {
        begin("M", "process_name", pid, 0);
        end(nameArgument(name), NO_ARGUMENTS);
    }

    @Override
    public void thread(Track track, String name) throws IOException {
        begin("M", "thread_name", track.pid(), track.tid());
        end(nameArgument(name), NO_ARGUMENTS);
    }

    /** The format has no rows below a thread, but viewers sort threads by name. */
    @Override
    public void stateRow(Track track, String threadName) throws IOException {
        begin("M", "thread_name", track.pid(), STATE_ROW_BITS | track.tid());
        end(nameArgument(threadName + " state"), NO_ARGUMENTS);
    }

    @Override
    public ValueVisitor arguments() {
        return json.values();
    }

    @Override
    public byte[] takeArguments() {
        return json.take();
    }

    @Override
    public void instant(Track track, String name, long timeNs, byte[] arguments) throws IOException {
        begin("i", name, track, timeNs);
        out.append8bit(",\"s\":\"t\"");
        end(arguments, NO_ARGUMENTS);
    }

    @Override
    public void slice(Slice slice) throws IOException {
        boolean finished = slice.endNs() != Slice.UNFINISHED;
        if (slice.row() != Slice.Row.OWN) {
            int tid = slice.track().tid() | (slice.row() == Slice.Row.STATES ? STATE_ROW_BITS : 0);
            begin(finished ? "X" : "B", slice.name(), slice.track().pid(), tid);
            time(slice.startNs());
            if (finished) {
                microseconds(",\"dur\":", slice.endNs() - slice.startNs());
            }
            flow(slice.flow());
            end(slice.arguments(), slice.outcome());
            return;
        }
        String id = ",\"id2\":{\"local\":\"0x" + Long.toHexString(nextSpanId++) + "\"}";
        begin("b", slice.name(), slice.track(), slice.startNs());
        out.append8bit(id);
        flow(slice.flow());
        end(slice.arguments(), slice.outcome());
        if (finished) {
            begin("e", slice.name(), slice.track(), slice.endNs());
            out.append8bit(id);
            end(NO_ARGUMENTS, NO_ARGUMENTS);
        }
    }

    @Override
    public void finish() throws IOException {
        out.append8bit("\n]}\n");
        batch.flush();
    }

    private void begin(String phase, String name, Track track, long timeNs) {
        begin(phase, name, track.pid(), track.tid());
        time(timeNs);
    }

    private void time(long timeNs) {
        microseconds(",\"cat\":\"ringmark\",\"ts\":", timeNs);
    }

    private void begin(String phase, String name, int pid, int tid) {
        out.append8bit(first ? "\n{\"ph\":\"" : ",\n{\"ph\":\"")
                .append8bit(phase)
                .append8bit("\",\"name\":");
        out.write(
                quotedNames.computeIfAbsent(name, key -> Escapes.jsonString(key).getBytes(UTF_8)));
        out.append8bit(",\"pid\":").append(pid).append8bit(",\"tid\":").append(tid);
        first = false;
    }

    private void flow(Slice.@Nullable Flow flow) {
        if (flow != null) {
            out.append8bit(",\"bind_id\":\"0x")
                    .append8bit(Long.toHexString(flow.id()))
                    .append8bit(flow.isOutgoing() ? "\",\"flow_out\":true" : "\",\"flow_in\":true");
        }
    }

    private void microseconds(String key, long ns) {
        out.append8bit(key).appendDecimal(ns, 3);
    }

    private void end(byte[] arguments, byte[] more) throws IOException {
        out.append8bit(",\"args\":{").write(arguments);
        if (arguments.length > 0 && more.length > 0) {
            out.writeByte((byte) ',');
        }
        out.write(more).append8bit("}}");
        batch.endRecord();
    }

    private static byte[] nameArgument(String name) {
        return ("\"name\":" + Escapes.jsonString(name)).getBytes(UTF_8);
    }
}
