package dev.ringmark.decoder;

import dev.ringmark.format.LossCause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;

/** A flight recorder with a few small rings, which knows what its snapshots hold. Each event has its number as its value. */
final class SimulatedFlight {
    private static final int RINGS = 3;
    private static final int EVENTS_PER_PACKET = 4;
    private static final int PACKETS_PER_RING = 3;

    private record Event(long number, long timeNs, int thread) {}

    final Path directory;

    /** The numbers of the events in any snapshot. */
    final SortedSet<Long> held = new TreeSet<>();

    long written;
    long badArguments;

    private final Random random;
    private final List<List<Event>> rings = new ArrayList<>();
    private long nowNs = 100;
    private int thread;
    private long lastLossNs;
    private int snapshots;

    SimulatedFlight(Path directory, Random random) throws IOException {
        this.directory = Files.createDirectories(directory);
        this.random = random;
        Files.createFile(directory.resolve(".lock"));
        for (int i = 0; i < RINGS; i++) {
            rings.add(new ArrayList<>());
        }
    }

    /** Several threads often write at the same time, also across a packet's end. */
    void write(int events) {
        for (int i = 0; i < events; i++) {
            boolean sameTime = random.nextInt(3) == 0;
            nowNs += sameTime ? 0 : 2 + random.nextInt(5);
            thread = sameTime ? thread + 1 : 1;
            rings.get(random.nextInt(RINGS)).add(new Event(written++, nowNs, thread));
            if (random.nextInt(20) == 0) {
                badArguments++;
                lastLossNs = nowNs;
            }
        }
    }

    TestTrace snapshot(long offsetNs) throws IOException {
        TestTrace snapshot = TestTrace.snapshot(directory, ++snapshots, offsetNs);
        long overwritten = 0;
        long completeFromNs = 0;
        for (int ring = 0; ring < RINGS; ring++) {
            List<Event> events = rings.get(ring);
            int packets = (events.size() + EVENTS_PER_PACKET - 1) / EVENTS_PER_PACKET;
            int first = Math.max(0, packets - PACKETS_PER_RING) * EVENTS_PER_PACKET;
            overwritten += first;
            completeFromNs =
                    Math.max(completeFromNs, first == 0 ? 0 : events.get(first).timeNs());
            for (int start = first; start < events.size(); start += EVENTS_PER_PACKET) {
                TestTrace.Packet packet = snapshot.packet(events.get(start).timeNs());
                for (Event event : events.subList(start, Math.min(events.size(), start + EVENTS_PER_PACKET))) {
                    packet.event(0, event.timeNs(), event.thread(), null, fields -> fields.putLong(event.number()));
                    held.add(event.number());
                }
                snapshot.append("ring-" + ring, packet.bytes(ring, (start - first) / EVENTS_PER_PACKET));
            }
        }
        if (overwritten > 0) {
            snapshot.firstLoss(LossCause.OVERWRITTEN, 1, completeFromNs, overwritten);
        }
        if (badArguments > 0) {
            snapshot.firstLoss(LossCause.BAD_ARGUMENTS, 1, lastLossNs, badArguments);
        }
        return snapshot;
    }
}
