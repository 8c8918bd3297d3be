package dev.ringmark.decoder.layout;

import dev.ringmark.decoder.TracedProcess;
import dev.ringmark.decoder.fields.ArrayReader;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.FieldLocator;
import dev.ringmark.decoder.fields.FieldReader;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.fields.StructReader;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.StreamException;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import dev.ringmark.decoder.model.StreamClass;
import dev.ringmark.decoder.model.TraceClass;
import dev.ringmark.format.SnapshotCause;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A trace's metadata, made ready for decoding. It holds no position, so any number of streams share it. */
public final class TraceLayout {
    private static final int MAGIC = 0xC1FC1FC1;
    private static final int UUID_BITS = 128;

    public final boolean ctf2;
    public final boolean ringmark;
    public final TracedProcess process;
    public final int slotCount;

    /** Whether LTTng wrote it. LTTng's uuids are random, so directories that share one are parts of one trace. */
    public final boolean lttng;

    /** Null unless Ringmark wrote it. */
    public final @Nullable UUID uuid;

    public final @Nullable UUID declaredUuid;

    /** What the parts of one trace share. */
    public final @Nullable String uid;

    /** Null unless Ringmark wrote it. */
    public final @Nullable TraceIdentity identity;

    /** Null unless it is a snapshot that says why it was taken. */
    public final @Nullable SnapshotCause snapshotCause;

    public final StructReader header;

    /** The fields of the header that repeat the declared uuid. */
    public final List<FieldReader> uuidFields;

    public final @Nullable IntegerReader streamInstance;

    private final @Nullable IntegerReader magic;
    private final @Nullable IntegerReader streamId;
    private final Map<Long, StreamLayout> streams = new HashMap<>();

    TraceLayout(TraceClass trace, DefinitionTable catalog) {
        Environment environment = new Environment(trace.environment());
        ringmark = environment.isRingmark();
        snapshotCause = ringmark ? SnapshotCause.from(environment.values()) : null;
        ctf2 = trace.ctf2();
        uid = trace.uid();
        uuid = ringmark ? trace.uuid() : null;
        declaredUuid = trace.uuid();
        lttng = environment.values().getOrDefault("tracer_name", "").startsWith("lttng-");
        ReaderCompiler compiler = ReaderCompiler.of(trace, environment);
        header = compiler.enter(Scope.PACKET_HEADER, trace.packetHeader());
        magic = compiler.withRole(header, FieldRole.MAGIC);
        streamId = compiler.withRole(header, FieldRole.STREAM_CLASS);
        streamInstance = compiler.withRole(header, FieldRole.STREAM_INSTANCE);
        uuidFields = ctf2 ? FieldLocator.uuids(header) : uuidsByName(header);
        if (ctf2 && declaredUuid == null && !uuidFields.isEmpty()) {
            throw new MetadataException("its packets repeat a uuid, but its preamble has none");
        }
        if (streamId == null && trace.streams().size() > 1) {
            throw new MetadataException("it declares several streams, but no stream_id in the packet header");
        }
        for (StreamClass stream : trace.streams()) {
            streams.put(stream.id(), new StreamLayout(stream, trace, compiler, catalog));
        }
        slotCount = compiler.slotCount();
        process = environment.process(catalog);
        StreamLayout events = streams.get(0L);
        identity = events == null ? null : environment.identity(sourceUuid(), events.clock.toEpochNs(0));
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
        long id = IntegerReader.present(streamId, state) == null ? 0 : streamId.value(state);
        StreamLayout stream = streams.get(id);
        if (stream == null) {
            throw new StreamException("the packet's stream id " + id + " is not declared");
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
        return magic != null && (int) magic.inOrder(input.read(Integer.SIZE, magic.bigEndian)) == MAGIC;
    }

    private static List<FieldReader> uuidsByName(StructReader header) {
        return header.member(FieldRole.UUID.fieldName) instanceof ArrayReader array
                        && array.fixedBits == UUID_BITS
                        && array.holdsBytes()
                ? List.of(array)
                : List.of();
    }

    /** A conversion to CTF 2 has a uuid of its own, and that of its source as its uid. */
    private @Nullable UUID sourceUuid() {
        try {
            return ringmark && uid != null ? UUID.fromString(uid) : uuid;
        } catch (IllegalArgumentException e) {
            return uuid;
        }
    }

    private void checkUuid(DecodeState state, long packetStart) {
        // Other readers of CTF 1.8 do not compare it, so traces of other tracers exist whose packets have a wrong one.
        UUID expected = ctf2 ? declaredUuid : uuid;
        BitInput input = state.input;
        long headerEnd = input.position();
        for (int i = 0; expected != null && i < uuidFields.size(); i++) {
            input.seek(packetStart);
            state.emptyElements = 0;
            if (header.scanUntil(uuidFields.get(i), state)
                    && (input.read(Long.SIZE, true) != expected.getMostSignificantBits()
                            || input.read(Long.SIZE, true) != expected.getLeastSignificantBits())) {
                throw new StreamException("the packet has the uuid of another trace");
            }
        }
        input.seek(headerEnd);
    }
}
