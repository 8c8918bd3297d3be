package dev.ringmark.decoder.cut;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringmark.decoder.Loss;
import dev.ringmark.decoder.fields.BitOutput;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.layout.EventReaders;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.layout.ThreadTable;
import dev.ringmark.decoder.streams.EventContent;
import dev.ringmark.decoder.streams.PacketReader;
import dev.ringmark.decoder.streams.StreamReader;
import dev.ringmark.format.EventLayout;
import dev.ringmark.format.PacketHeaders;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the selected events and losses of one stream to a file, packet for packet where their times allow. */
public final class CutStream {
    private static final int BATCH_BYTES = 64 << 10;

    private final Path file;
    private final UUID uuid;
    private final BitOutput output = new BitOutput();
    private final ThreadTable<String> namedThreads = new ThreadTable<>();

    private @Nullable CutPacket packet;
    private @Nullable Path sourceFile;
    private long sourceStart;
    private long sourceEndCycles;
    private long fileBytes;
    private long beginCycles;
    private long packets;
    private long sequence;
    private long lostSoFar;

    /** The clock value that a reader of the output will have after everything written so far. */
    private long readerCycles;

    private long endCycles;

    public CutStream(Path file, UUID uuid) {
        this.file = file;
        this.uuid = uuid;
    }

    /** Adds the event or loss that the source is at. */
    public void add(StreamReader source) throws IOException {
        PacketReader from = source.packets;
        if (from.start() != sourceStart || !from.file.path().equals(sourceFile)) {
            finish();
            sourceFile = from.file.path();
            sourceStart = from.start();
            sourceEndCycles = from.place.endCycles;
        }
        Loss loss = source.loss();
        if (loss != null) {
            addLoss(loss, source.lossFromCycles(), from);
            return;
        }
        if (packet == null) {
            openFor(source, Math.min(from.beginCycles(), source.timeCycles()));
        }
        if (!copyEvent(source)) {
            splitAt(source);
        }
        if (output.pendingBytes() >= BATCH_BYTES) {
            release();
        }
    }

    /** Flushes pending output, so that an idle stream takes little memory. */
    public void release() throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(out.length());
            output.drainTo(out);
        }
    }

    public void finish() throws IOException {
        close(Math.max(sourceEndCycles, readerCycles));
    }

    /** An empty packet before the loss gives readers the previous total. That or a loss event gives its start time. */
    private void addLoss(Loss loss, long fromCycles, PacketReader from) throws IOException {
        StreamLayout layout = from.layout();
        if (packets == 0 || (endCycles != fromCycles && !layout.declaresLossEvent)) {
            open(from, layout.onlyCounts ? fromCycles : Math.min(fromCycles, from.beginCycles()));
            close(beginCycles);
        }
        lostSoFar += loss.events();
        sequence += loss.packets();
        if (layout.declaresLossEvent) {
            open(from, Math.min(fromCycles + 1, sourceEndCycles));
            writeLossEvent(layout, loss.events());
        } else {
            open(from, from.beginCycles());
        }
    }

    /** Starts a new packet at the event, whose time stamp has too few bits to span the gap to the previous event. */
    private void splitAt(StreamReader source) throws IOException {
        CutPacket full = Objects.requireNonNull(packet);
        if (full.hasSize() && full.canBeginAt(source.timeCycles(), readerCycles)) {
            close(readerCycles);
            openFor(source, source.timeCycles());
            if (copyEvent(source)) {
                return;
            }
        }
        throw new StreamException("its time stamps are too short to span the events that are left out");
    }

    /** Opens a packet for the event. It begins before the previous one ends only if the source's time goes back. */
    private void openFor(StreamReader source, long cycles) {
        endCycles = source.timeCycles() < endCycles ? cycles : endCycles;
        open(source.packets, cycles);
    }

    private void open(PacketReader from, long cycles) {
        CutPacket opened = new CutPacket(from, uuid);
        packet = opened;
        beginCycles = packets == 0 ? cycles : Math.max(cycles, endCycles);
        readerCycles = opened.clockAfterBegin(beginCycles, readerCycles);
        namedThreads.clear();
        output.restart();
        output.write(opened.prefix, 0, opened.prefix.length);
        output.truncate(opened.prefixBits);
    }

    private void close(long cycles) throws IOException {
        CutPacket closed = packet;
        if (closed == null) {
            return;
        }
        long bits = output.position();
        if (!closed.canHold(bits)) {
            throw new StreamException("a packet outgrows its size field");
        }
        output.align(Byte.SIZE);
        endCycles = Math.max(cycles, beginCycles);
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(out.length());
            output.drainTo(out);
            out.seek(fileBytes);
            out.readFully(closed.prefix);
            out.seek(fileBytes);
            out.write(closed.stamped(bits, beginCycles, endCycles, sequence++, lostSoFar));
            fileBytes = out.length();
        }
        packets++;
        packet = null;
    }

    /** Returns false, and has written nothing, if a reader would get the event's time wrong. */
    private boolean copyEvent(StreamReader source) {
        StreamLayout layout = source.packets.layout();
        EventContent content = source.content;
        EventReaders readers = content.readers();
        DecodeState state = source.state;
        String name = source.trace.ringmark ? content.threadName() : null;
        boolean needsName =
                name != null && readers.threadName == null && !name.equals(namedThreads.get(content.threadId()));
        long before = output.position();
        content.rewind(source.eventStart());
        try {
            state.clockCycles = readerCycles;
            layout.eventHeader.copy(state, output);
            if (name != null && needsName) {
                output.truncate(before);
                writeNamedStart(source, name);
            } else if (state.clockCycles == source.timeCycles()) {
                layout.eventContext.copy(state, output);
            } else {
                output.truncate(before);
                return false;
            }
            readers.context.copy(state, output);
            readers.fields.copy(state, output);
            readerCycles = state.clockCycles;
        } finally {
            content.resume();
        }
        if (name != null) {
            namedThreads.put(content.threadId(), name);
        }
        return true;
    }

    /** Adds the thread's name: Ringmark stores it only with a thread's first event in a packet, which was left out. */
    private void writeNamedStart(StreamReader source, String name) {
        writeFullHeader(
                source.packets.layout(),
                source.content.readers().id | EventLayout.WITH_THREAD_NAME,
                source.timeCycles());
        source.state.clockCycles = source.timeCycles();
        source.packets.layout().eventContext.copy(source.state, output);
        byte[] bytes = name.getBytes(UTF_8);
        output.write(bytes, 0, Math.min(bytes.length, EventLayout.MAX_THREAD_NAME_BYTES));
        output.write(0, Byte.SIZE, false);
    }

    private void writeLossEvent(StreamLayout layout, long events) {
        if (isConverted(layout)) {
            writeFullHeader(layout, 0, beginCycles);
            output.write(events, Long.SIZE, false);
        } else {
            output.write(PacketHeaders.lossEvent(beginCycles, events), 0, PacketHeaders.LOSS_EVENT_BYTES);
        }
    }

    private void writeFullHeader(StreamLayout layout, long id, long cycles) {
        if (isConverted(layout)) {
            output.write(id, Long.SIZE, false);
        } else {
            output.write(EventLayout.EXTENDED, Short.SIZE, false);
            output.write(id, Integer.SIZE, false);
        }
        output.write(cycles, Long.SIZE, false);
    }

    /** Babeltrace gives the events of a Ringmark trace its own header: an id and a time of 64 bits each. */
    private static boolean isConverted(StreamLayout layout) {
        return layout.eventHeader.fixedBits == 2 * Long.SIZE;
    }
}
