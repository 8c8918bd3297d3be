package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.fields.DecodeState;
import dev.ringmark.decoder.fields.IntegerReader;
import dev.ringmark.decoder.layout.StreamLayout;
import dev.ringmark.format.PacketHeaders;
import java.util.function.Consumer;

/** Compares the counters of the packet that was just opened with the stream's position, and updates that. */
record PacketCounters(boolean ringmark, DecodeState state, StreamPosition place, Consumer<String> damage) {
    long countLostEvents(StreamLayout found, long streamInstance) {
        IntegerReader total = IntegerReader.present(found.lostSoFar, state);
        if (total == null) {
            return 0;
        }
        long soFar = total.value(state) + (found.onlyCounts ? PacketHeaders.baseInStreamId(streamInstance) : 0);
        long increase = total.distance(place.lostSoFar, soFar);
        place.lostSoFar = soFar;
        // A first packet's total may belong to packets that are not here, unless it is the stream's very first.
        IntegerReader sequence = IntegerReader.present(found.sequence, state);
        boolean veryFirst = !ringmark && sequence != null && sequence.value(state) == 0;
        if (increase < 0 && place.counted) {
            damage.accept("the total of lost events goes down");
        }
        return place.counted || veryFirst ? Math.max(0, increase) : 0;
    }

    /** Ringmark counts the events of the packets that it could not write, so its gaps are no further loss. */
    long countLostPackets(StreamLayout found) {
        IntegerReader sequence = IntegerReader.present(found.sequence, state);
        if (sequence == null || !found.hasEvents) {
            return 0;
        }
        long number = sequence.value(state);
        long gap = sequence.distance(place.nextSequence, number);
        boolean forward = gap >>> (sequence.bits - 1) == 0;
        long missed = place.counted && forward ? gap : 0;
        place.missedPackets += missed;
        place.nextSequence = number + 1;
        if (missed > 0 && place.gapsAreDamage && !place.needsResync) {
            damage.accept(missed + (missed == 1 ? " packet is" : " packets are") + " missing before this one");
        }
        return ringmark ? 0 : missed;
    }

    String causeIn(StreamLayout found) {
        IntegerReader field = found.lossCause;
        if (field == null) {
            return "discarded";
        }
        String label = field.labelOf(field.value(state));
        return label == null ? "cause_" + field.value(state) : label;
    }
}
