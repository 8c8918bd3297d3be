package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.decoder.layout.TraceLayout;

/** A packet's layout, and its header and context if those have fields to show. */
final class PacketCopy {
    final TraceLayout trace;
    final StreamLayout layout;
    final byte[] prefix;
    final long prefixBits;

    PacketCopy(TraceLayout trace, StreamLayout layout, byte[] prefix, long prefixBits) {
        this.trace = trace;
        this.layout = layout;
        this.prefix = prefix;
        this.prefixBits = prefixBits;
    }
}
