package dev.ringmark.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringmark.format.EventLayout;
import dev.ringmark.format.LossCause;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Rings with events that check themselves, and a reader of them that follows the specification, not the writer. */
final class TestRings {
    /** A value, a count of filler bytes, and that many copies of the value's low byte. */
    static final int MIN_FIELD_BYTES = Long.BYTES + Short.BYTES;

    private static final int EVENT_ID = 6;

    final RingFile file;
    final RingSet writers;
    final List<Event> drained = new ArrayList<>();

    private final List<RingReader> readers = new ArrayList<>();
    private final long[] streamEndsNs;

    record Event(int ring, long timeNs, int thread, String threadName, long value, int cpu) {}

    TestRings(int rings, RingChoice choice, Clock clock) {
        this(new RingPlan(0, RingPlan.MIN_BYTES, rings, RingPlan.MIN_BYTES), choice, clock);
    }

    TestRings(RingPlan plan, RingChoice choice, Clock clock) {
        this(plan, choice, WhenFull.DISCARD, clock);
    }

    TestRings(RingPlan plan, RingChoice choice, WhenFull whenFull, Clock clock) {
        file = RingFile.format(ByteBuffer.allocateDirect(plan.fileBytes()), plan, 0);
        writers = new RingSet(file, choice, whenFull, clock);
        streamEndsNs = new long[plan.rings()];
        for (int i = 0; i < plan.rings(); i++) {
            readers.add(new RingReader(file, i));
        }
    }

    /** Returns whether the event was written. */
    boolean write(long value) {
        return write(value, MIN_FIELD_BYTES);
    }

    boolean write(long value, int fieldBytes) {
        RingWriter ring = begin(fieldBytes);
        if (ring != null) {
            finish(ring, value, fieldBytes);
        }
        return ring != null;
    }

    RingWriter begin(int fieldBytes) {
        return writers.claim(EVENT_ID, fieldBytes);
    }

    static void finish(RingWriter ring, long value, int fieldBytes) {
        int start = ring.fieldsOffset();
        // With the furthest overrun that a holder is allowed.
        for (int i = MIN_FIELD_BYTES; i < fieldBytes + RingWriter.OVERRUN_BYTES; i++) {
            ring.bytes().put(start + i, (byte) value);
        }
        ring.bytes().putLong(start, value).putShort(start + Long.BYTES, (short) (fieldBytes - MIN_FIELD_BYTES));
        ring.publish(start + fieldBytes);
    }

    RingReader reader(int ring) {
        return readers.get(ring);
    }

    long lost(LossCause cause) {
        return file.losses().total(cause);
    }

    void drain() throws DamagedRingException {
        for (int ring = 0; ring < readers.size(); ring++) {
            for (Packet packet = reader(ring).committed(0);
                    packet != null;
                    packet = reader(ring).committed(0)) {
                decode(ring, packet);
                reader(ring).free(1);
            }
        }
    }

    /** Reads the open packets too, as after the service's death, and returns all events in time order. */
    List<Event> drainToEnd() throws DamagedRingException {
        drain();
        for (int ring = 0; ring < readers.size(); ring++) {
            Packet open = reader(ring).open();
            if (open != null) {
                decode(ring, open);
            }
        }
        drained.sort(Comparator.comparingLong(Event::timeNs).thenComparingInt(Event::ring));
        return drained;
    }

    private void decode(int ring, Packet packet) {
        assertThat(packet.firstTimeNs()).isGreaterThanOrEqualTo(streamEndsNs[ring]);
        streamEndsNs[ring] = packet.lastTimeNs();
        ByteBuffer in = packet.eventBytes().order(ByteOrder.LITTLE_ENDIAN);
        long timeNs = packet.firstTimeNs();
        for (int i = 0; i < packet.events(); i++) {
            int id = Short.toUnsignedInt(in.getShort());
            if (id == EventLayout.EXTENDED) {
                id = in.getInt();
                timeNs = in.getLong();
            } else {
                timeNs += Integer.toUnsignedLong(in.getInt() - (int) timeNs);
            }
            int thread = in.getInt();
            String name = id == EVENT_ID + 1 ? readName(in) : null;
            long value = in.getLong();
            boolean whole = id / 2 == EVENT_ID / 2 && timeNs <= packet.lastTimeNs();
            for (int filler = Short.toUnsignedInt(in.getShort()); filler > 0; filler--) {
                whole &= in.get() == (byte) value;
            }
            if (!whole) {
                throw new AssertionError("event " + i + " of " + packet + " in ring " + ring + " is corrupt");
            }
            drained.add(new Event(ring, timeNs, thread, name, value, packet.cpu()));
        }
        assertThat(in.remaining()).isZero();
    }

    private static String readName(ByteBuffer in) {
        byte[] name = new byte[EventLayout.MAX_THREAD_NAME_BYTES];
        int length = 0;
        for (byte b = in.get(); b != 0; b = in.get()) {
            name[length++] = b;
        }
        return new String(name, 0, length, StandardCharsets.UTF_8);
    }
}
