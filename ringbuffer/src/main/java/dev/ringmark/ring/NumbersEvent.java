package dev.ringmark.ring;

import dev.ringmark.format.EventLayout;
import java.nio.ByteBuffer;

/**
 * An event type of up to four numbers, each stored as the low bytes of a {@code long}, whose id fits the compact header.
 * Offsets count from the event's start. They are {@code char}s so that the compiler knows them to be small and positive.
 *
 * @param offsetB where the second field starts, or {@code bytes} if there is none; likewise the others
 */
public record NumbersEvent(char id, char offsetB, char offsetC, char offsetD, char bytes) {
    /** Takes the size of each field, 0 for those that are absent. */
    public static NumbersEvent of(int id, int bytesA, int bytesB, int bytesC, int bytesD) {
        int offsetB = EventLayout.COMPACT_BYTES + bytesA;
        int offsetC = offsetB + bytesB;
        int offsetD = offsetC + bytesC;
        return new NumbersEvent((char) id, (char) offsetB, (char) offsetC, (char) offsetD, (char) (offsetD + bytesD));
    }

    /** Each store overwrites what the one before wrote beyond its field. */
    void putFields(ByteBuffer out, int eventOffset, long a, long b, long c, long d) {
        out.putLong(eventOffset + EventLayout.COMPACT_BYTES, a);
        out.putLong(eventOffset + offsetB, b);
        if (offsetC < bytes) {
            out.putLong(eventOffset + offsetC, c);
            out.putLong(eventOffset + offsetD, d);
        }
    }
}
