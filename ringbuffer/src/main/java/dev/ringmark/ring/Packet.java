package dev.ringmark.ring;

import java.nio.ByteBuffer;

/**
 * A packet that a reader has validated. Its event bytes are a view of the ring, valid only until it is freed.
 *
 * @param sequence its number among the ring's packets, from 0
 */
public record Packet(long sequence, long firstTimeNs, long lastTimeNs, int cpu, int events, ByteBuffer eventBytes) {}
