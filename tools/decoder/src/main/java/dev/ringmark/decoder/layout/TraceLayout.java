package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.Scope;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.format.SnapshotCause;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A trace's metadata, made ready for decoding. It holds no position, so any number of streams share it. */
public final class TraceLayout {
    private static final int MAGIC = 0xC1FC1FC1;
    private static final int UUID_BITS = 128;

    public final boolean ringmark;
    public final TracedProcess process;
    public final int slotCount;

    /** Whether LTTng wrote it. LTTng's uuids are random, so directories that share one are parts of one trace. */
    public final boolean lttng;

    /** Null unless the packets are checked against it. */
    public final @Nullable UUID uuid;

    public final @Nullable UUID declaredUuid;

    /** Null unless Ringmark wrote it. */
    public final @Nullable TraceIdentity identity;

    /** Null unless it is a snapshot that says why it was taken. */
    public final @Nullable SnapshotCause snapshotCause;

    public final StructReader header;
    public final @Nullable FieldReader uuidField;
    public final @Nullable IntegerReader streamInstance;

    private final @Nullable IntegerReader magic;
    private final @Nullable IntegerReader streamId;
    private final boolean bigEndian;
    private final Map<Long, StreamLayout> streams = new HashMap<>();

    TraceLayout(TraceClass trace, DefinitionTable catalog) {
        Environment environment = new Environment(trace.environment());
        ringmark = environment.isRingmark();
        snapshotCause = ringmark ? SnapshotCause.from(environment.values()) : null;
        bigEndian = trace.bigEndian();
        // Other readers do not compare it, so traces of other tracers exist whose packets have a wrong one.
        uuid = ringmark ? trace.uuid() : null;
        declaredUuid = trace.uuid();
        lttng = environment.values().getOrDefault("tracer_name", "").startsWith("lttng-");
        ReaderCompiler compiler = new ReaderCompiler(bigEndian, environment);
        header = compiler.enter(Scope.PACKET_HEADER, trace.packetHeader());
        magic = header.integer("magic");
        streamId = header.integer("stream_id");
        streamInstance = header.integer("stream_instance_id");
        uuidField =
                header.member("uuid") instanceof ArrayReader array && array.fixedBits == UUID_BITS && array.holdsBytes()
                        ? array
                        : null;
        if (streamId == null && trace.streams().size() > 1) {
            throw new MetadataException("it declares several streams, but no stream_id in the packet header");
        }
        for (StreamClass stream : trace.streams()) {
            streams.put(stream.id(), new StreamLayout(stream, trace, compiler, catalog));
        }
        slotCount = compiler.slotCount();
        process = environment.process(catalog);
        StreamLayout events = streams.get(0L);
        identity = events == null ? null : environment.identity(uuid, events.clock.toEpochNs(0));
    }

    /** Reads and checks a packet's header, and returns the layout of the rest. */
    public StreamLayout readPacketHeader(DecodeState state) {
        long start = state.input.position();
        header.scan(state);
        if (magic != null && (int) magic.value(state) != MAGIC) {
            throw new StreamException("no packet starts here");
        }
        checkUuid(state, start);
        if (streamId == null) {
            return streams.values().iterator().next();
        }
        StreamLayout stream = streams.get(streamId.value(state));
        if (stream == null) {
            throw new StreamException("the packet's stream id " + streamId.value(state) + " is not declared");
        }
        return stream;
    }

    /** Whether packets start with the magic number, so that the next one can be found after damage. */
    public boolean startsWithMagic() {
        return magic != null
                && magic.fixedBits == Integer.SIZE
                && header.members().get(0).reader().equals(magic);
    }

    /** Reads four bytes, and says whether they are the magic number. */
    public boolean readMagic(BitInput input) {
        return (int) input.read(Integer.SIZE, bigEndian) == MAGIC;
    }

    private void checkUuid(DecodeState state, long packetStart) {
        if (uuid == null || uuidField == null) {
            return;
        }
        BitInput input = state.input;
        long headerEnd = input.position();
        input.seek(packetStart);
        state.emptyElements = 0;
        header.scanUpTo(uuidField, state);
        if (input.read(Long.SIZE, true) != uuid.getMostSignificantBits()
                || input.read(Long.SIZE, true) != uuid.getLeastSignificantBits()) {
            throw new StreamException("the packet has the uuid of another trace");
        }
        input.seek(headerEnd);
    }
}
