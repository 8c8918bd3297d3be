package dev.ringmark.decoder;

import dev.ringmark.decoder.TraceFinder.StreamFile;
import java.util.function.Consumer;

/** What all the streams of one cursor share. */
final class Decoding {
    final Catalog catalog = new Catalog();
    final Layouts layouts = new Layouts(catalog);
    final StreamHeap heap = new StreamHeap();
    final Consumer<Damage> damage;

    private final FilePool pool = new FilePool();
    private final NameCache names = new NameCache();

    Decoding(Consumer<Damage> damage) {
        this.damage = damage;
    }

    /** Shares out the memory as if so many streams were about to join the heap. */
    void expect(int streams) {
        pool.expect(heap.size() + streams);
    }

    StreamReader read(StreamFile file, TraceLayout layout, StreamPlace from, long rank, Consumer<Damage> report) {
        int windowBytes = pool.reserveWindow(file.bytes() - from.nextStart / Byte.SIZE);
        return new StreamReader(new BitInput(file, pool, windowBytes), layout, from, rank, names, report);
    }

    /** A reader for a few headers, which reads little ahead and keeps quiet about damage. */
    StreamReader glanceAt(StreamFile file, TraceLayout layout, StreamPlace from) {
        return new StreamReader(new BitInput(file, pool, pool.reserveWindow(0)), layout, from, 0, names, found -> {});
    }

    void close() {
        pool.closeAll();
    }
}
