package dev.ringmark.ring;

import java.nio.ByteBuffer;

/**
 * A packet that a reader has checked. Its events are still in the ring, and stay only until it is freed.
 *
 * @param sequence its number among the ring's packets, from 0
 */
public record Packet(long sequence, long firstTimeNs, long lastTimeNs, int cpu, int events, ByteBuffer eventBytes) {}
