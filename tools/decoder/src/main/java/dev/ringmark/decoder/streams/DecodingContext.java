package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.Damage;
import dev.ringmark.decoder.FileMapper;
import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.files.BitInput;
import dev.ringmark.decoder.files.FilePool;
import dev.ringmark.decoder.files.StreamFile;
import dev.ringmark.decoder.layout.DefinitionTable;
import dev.ringmark.decoder.layout.LayoutCache;
import dev.ringmark.decoder.layout.TraceLayout;
import dev.ringmark.decoder.overlap.Coverage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What all the streams of one cursor share. */
public final class DecodingContext {
    public final DefinitionTable catalog;
    public final LayoutCache layouts;
    public final StreamHeap heap = new StreamHeap();
    public final Consumer<Damage> damage;

    /** What other cursors have given, and this one leaves out. */
    public final Coverage excluded;

    /** The times that are selected, both included. */
    public long fromNs = Long.MIN_VALUE;

    public long toNs = Long.MAX_VALUE;

    /** The bytes of the stream files that have been read. Another thread may read it. */
    public final AtomicLong passedBytes = new AtomicLong();

    private final FileMapper mapper;
    private final FilePool pool;
    private final NameCache names = new NameCache();

    public DecodingContext(Consumer<Damage> damage, FileMapper mapper) {
        this(damage, mapper, new DefinitionTable(), new Coverage());
    }

    private DecodingContext(Consumer<Damage> damage, FileMapper mapper, DefinitionTable catalog, Coverage excluded) {
        this.excluded = excluded;
        this.damage = damage;
        this.mapper = mapper;
        this.catalog = catalog;
        layouts = new LayoutCache(catalog);
        pool = new FilePool(mapper);
    }

    /** A context for a second pass from the same start time. It reports no damage, since the first pass does. */
    public DecodingContext again() {
        DecodingContext again = new DecodingContext(reportedByTheFirst -> {}, mapper, catalog, excluded);
        again.fromNs = fromNs;
        return again;
    }

    /** Divides the memory as if that many streams were about to be added to the heap. */
    public void expect(int streams) {
        pool.expect(heap.size() + streams);
    }

    public StreamReader read(
            StreamFile file, TraceLayout layout, StreamPosition from, long rank, Consumer<Damage> report) {
        BitInput input = new BitInput(file, pool, pool.reserveWindow(file.bytes() - from.nextStart / Byte.SIZE));
        input.countProgressIn(passedBytes);
        return new StreamReader(packetsOf(input, layout, from, report), rank, toNs, names, catalog);
    }

    /** A reader for a pass beside the cursor's, which ignores the selected times and reports no damage. */
    public StreamReader read(StreamFile file, TraceLayout layout, StreamPosition from) {
        BitInput input = new BitInput(file, pool, pool.reserveWindow(file.bytes() - from.nextStart / Byte.SIZE));
        return new StreamReader(packetsOf(input, layout, from, found -> {}), 0, Long.MAX_VALUE, names, catalog);
    }

    /** A reader for a few events, which reads little ahead and reports no damage. */
    public StreamReader peekReader(StreamFile file, TraceLayout layout, StreamPosition from) {
        return new StreamReader(peekPackets(file, layout, from), 0, Long.MAX_VALUE, names, catalog);
    }

    public PacketReader peekPackets(StreamFile file, TraceLayout layout, StreamPosition from) {
        return packetsOf(new BitInput(file, pool, pool.reserveWindow(0)), layout, from, found -> {});
    }

    public void close() {
        pool.closeAll();
    }

    private static PacketReader packetsOf(
            BitInput input, TraceLayout layout, StreamPosition from, Consumer<Damage> report) {
        return new PacketReader(layout, new DecodeState(input, layout.slotCount), from, report);
    }
}
