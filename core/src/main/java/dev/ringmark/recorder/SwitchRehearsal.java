package dev.ringmark.recorder;

import dev.ringmark.ring.RingFile;
import dev.ringmark.ring.RingPlan;
import dev.ringmark.ring.RingReader;
import dev.ringmark.ring.RingSet;
import dev.ringmark.ring.RingWriter;
import java.nio.ByteBuffer;

/**
 * Gets the switch from one packet to the next compiled, in rings that nobody reads. Only one event in thousands takes that
 * path, so the JIT compiler would otherwise leave it slow for the first ten million. For the control thread.
 */
final class SwitchRehearsal {
    /** Loaded with this class, because a container may close the class loader before a recording gets busy. */
    static final Class<?> NEEDED_LATER = RingReader.class;

    /** A recording that commits this many packets within a tick is worth the trouble. */
    private static final int BUSY_PACKETS = 8;

    /** Together enough for the second compiler, and each a few milliseconds. */
    private static final int LESSONS = 12;

    private static final int PACKETS_PER_LESSON = 1000;
    private static final int PACKETS_BETWEEN_DRAINS = 20;

    /** Two of them never share one of the smallest packets. */
    private static final int EVENT_BYTES = 5000;

    private final RingPlan plan = RingPlan.forSize(4 * RingPlan.MIN_BYTES);
    private int lessons;

    /** Takes the packets that the recording has committed since the last tick. */
    void tick(RingSet model, boolean overwrites, long packets) {
        if (lessons == LESSONS || (lessons == 0 && packets < BUSY_PACKETS)) {
            return;
        }
        lessons++;
        RingFile file = RingFile.format(ByteBuffer.allocateDirect(plan.fileBytes()), plan, 0);
        // With another clock or choice of rings, the compiled code would be thrown away at the first real switch.
        RingSet rings = model.sameOver(file);
        for (int packet = 1; packet <= PACKETS_PER_LESSON; packet++) {
            RingWriter ring = rings.claim(0, EVENT_BYTES);
            if (ring != null) {
                ring.publish(ring.fieldsOffset() + EVENT_BYTES);
                ring.release();
            }
            if (packet % PACKETS_BETWEEN_DRAINS == 0 && !overwrites) {
                discardCommitted(file);
            }
        }
    }

    private void discardCommitted(RingFile file) {
        for (int ring = 0; ring < plan.rings(); ring++) {
            RingReader reader = new RingReader(file, ring);
            while (reader.hasCommitted()) {
                reader.free(1);
            }
        }
    }
}
