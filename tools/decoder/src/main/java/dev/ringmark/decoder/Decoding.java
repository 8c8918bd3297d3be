package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.StreamFile;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What all the streams of one cursor share. */
final class Decoding {
    final Catalog catalog;
    final Layouts layouts;
    final StreamHeap heap = new StreamHeap();
    final Consumer<Damage> damage;

    /** The times that are selected, both included. */
    long fromNs = Long.MIN_VALUE;

    long toNs = Long.MAX_VALUE;

    /** How much of the stream files lies behind. Another thread may read it. */
    final AtomicLong passedBytes = new AtomicLong();

    private final FileMapper mapper;
    private final FilePool pool;
    private final NameCache names = new NameCache();

    Decoding(Consumer<Damage> damage, FileMapper mapper) {
        this(damage, mapper, new Catalog());
    }

    private Decoding(Consumer<Damage> damage, FileMapper mapper, Catalog catalog) {
        this.damage = damage;
        this.mapper = mapper;
        this.catalog = catalog;
        layouts = new Layouts(catalog);
        pool = new FilePool(mapper);
    }

    /** For a second pass from the same time on, which leaves it to the first to report damage. */
    Decoding again() {
        Decoding again = new Decoding(reportedByTheFirst -> {}, mapper, catalog);
        again.fromNs = fromNs;
        return again;
    }

    /** Shares out the memory as if so many streams were about to join the heap. */
    void expect(int streams) {
        pool.expect(heap.size() + streams);
    }

    StreamReader read(StreamFile file, TraceLayout layout, StreamPlace from, long rank, Consumer<Damage> report) {
        BitInput input = new BitInput(file, pool, pool.reserveWindow(file.bytes() - from.nextStart / Byte.SIZE));
        input.countProgressIn(passedBytes);
        return new StreamReader(packetsOf(input, layout, from, report), rank, toNs, names, catalog);
    }

    /** A reader for a few events, which reads little ahead and keeps quiet about damage. */
    StreamReader glanceAt(StreamFile file, TraceLayout layout, StreamPlace from) {
        return new StreamReader(glanceAtPackets(file, layout, from), 0, Long.MAX_VALUE, names, catalog);
    }

    PacketReader glanceAtPackets(StreamFile file, TraceLayout layout, StreamPlace from) {
        return packetsOf(new BitInput(file, pool, pool.reserveWindow(0)), layout, from, found -> {});
    }

    void close() {
        pool.closeAll();
    }

    private static PacketReader packetsOf(
            BitInput input, TraceLayout layout, StreamPlace from, Consumer<Damage> report) {
        return new PacketReader(layout, new DecodeState(input, layout.slotCount), from, report);
    }
}
