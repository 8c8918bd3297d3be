package dev.ringmark.ring;

import static dev.ringmark.ring.PooledRings.FIELD_BYTES;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.io.UncheckedIOException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Each pair of roles that meet at a ring. Unless it says otherwise, an outcome is: events decoded, events lost. */
public final class RingRaces {
    private RingRaces() {}

    @JCStressTest
    @Outcome(
            id = {"4, 0", "3, 1", "2, 2"},
            expect = ACCEPTABLE,
            desc = "Each is written or counted")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class TwoWriters {
        private final PooledRings pooled = PooledRings.take();
        private final long first = pooled.newValue();
        private final long second = pooled.newValue();

        @Actor
        public void one() {
            pooled.rings.write(first);
            pooled.rings.write(first);
        }

        @Actor
        public void other() {
            pooled.rings.write(second, 2 * FIELD_BYTES);
            pooled.rings.write(second, 2 * FIELD_BYTES);
        }

        @Arbiter
        public void count(II_Result result) {
            result.r2 = pooled.lost();
            result.r1 = pooled.giveBack();
        }
    }

    @JCStressTest
    @Outcome(id = "7, 0", expect = ACCEPTABLE, desc = "The consumer holds nothing that a writer needs")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class WriterAndConsumer {
        private final PooledRings pooled = PooledRings.take();
        private final long value = pooled.newValue();

        @Actor
        public void writer() {
            for (int i = 0; i < 7; i++) {
                pooled.rings.write(value, FIELD_BYTES);
            }
        }

        @Actor
        public void consumer() {
            for (int i = 0; i < 50; i++) {
                pooled.drain();
            }
        }

        @Arbiter
        public void count(II_Result result) {
            result.r2 = pooled.lost();
            result.r1 = pooled.giveBack();
        }
    }

    @JCStressTest
    @Outcome(
            id = {"3, 0", "2, 1", "1, 2"},
            expect = ACCEPTABLE,
            desc = "Each is written or counted")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class WriterAndFlush {
        private final PooledRings pooled = PooledRings.take();
        private final long value = pooled.newValue();

        public WriterAndFlush() {
            pooled.rings.write(value);
            pooled.rings.writers.flush();
        }

        @Actor
        public void writer() {
            pooled.rings.write(value);
            pooled.rings.write(value, FIELD_BYTES);
        }

        @Actor
        public void control() {
            pooled.rings.writers.flush();
        }

        @Arbiter
        public void count(II_Result result) {
            result.r2 = pooled.lost();
            result.r1 = pooled.giveBack();
        }
    }

    /** The outcome is: whether the event was seen in the open packet, whether its last byte was wrong. */
    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 0"},
            expect = ACCEPTABLE,
            desc = "Not yet, or whole")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class WriterAndOpenPacketReader {
        private final PooledRings pooled = PooledRings.take();
        private final long value = pooled.newValue();

        @Actor
        public void writer() {
            pooled.rings.write(value, FIELD_BYTES);
        }

        @Actor
        public void reader(II_Result result) {
            try {
                for (int look = 0; look < 200 && result.r1 == 0; look++) {
                    Packet open = pooled.rings.reader(0).open();
                    if (open != null) {
                        result.r1 = open.events();
                        result.r2 = open.eventBytes().get(open.eventBytes().limit() - 1) == (byte) value ? 0 : 1;
                    }
                }
            } catch (DamagedRingException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Arbiter
        public void end() {
            pooled.giveBack();
        }
    }

    /** The outcome is: events whose call said that they were written, events that the closer found. */
    @JCStressTest
    @Outcome(
            id = {"0, 0", "1, 1", "2, 2"},
            expect = ACCEPTABLE,
            desc = "Nothing is written after the close")
    @Outcome(expect = FORBIDDEN)
    @State
    public static class WriterAndClose {
        private final TestRings rings = new TestRings(2, RingChoice.PER_CORE, new SystemClock());

        @Actor
        public void writer(II_Result result) {
            result.r1 = (rings.write(1) ? 1 : 0) + (rings.write(2) ? 1 : 0);
        }

        @Actor
        public void closer(II_Result result) {
            rings.writers.close();
            try {
                result.r2 = rings.drainToEnd().size();
            } catch (DamagedRingException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
