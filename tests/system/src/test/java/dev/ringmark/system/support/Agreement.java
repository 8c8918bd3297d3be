package dev.ringmark.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.fail;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares the events that Ringmark prints with those that babeltrace2 shows, as far as its text can tell. */
final class Agreement {
    /** babeltrace2 shows six significant digits. */
    private static final double REAL_TOLERANCE = 1e-5;

    private static final int NULL_TEXT_BYTES = 6;

    private Agreement() {}

    static void check(List<Event> printed, List<ShownEvent> shown) {
        // Readers may order events of the same time differently, but no thread has two of those.
        Iterator<ShownEvent> theirs = shown.stream()
                .sorted(Comparator.comparingLong(ShownEvent::timeNs)
                        .thenComparingLong(ShownEvent::pid)
                        .thenComparingLong(ShownEvent::tid))
                .iterator();
        List<Event> ours = printed.stream()
                .sorted(Comparator.comparingLong(Event::timeNs)
                        .thenComparingLong(Event::pid)
                        .thenComparingLong(Event::tid))
                .toList();
        Set<List<Object>> threadNames = new HashSet<>();
        for (Event event : ours) {
            ShownEvent other = theirs.next();
            if (!sameHeader(event, other) || !sameThreadName(event, other, threadNames) || !sameFields(event, other)) {
                fail("ringmark print gives%n  %s%nbut babeltrace2 shows%n  %s", event, other);
            }
        }
    }

    private static boolean sameHeader(Event event, ShownEvent other) {
        return event.timeNs() == other.timeNs()
                && event.name().equals(other.name())
                && event.pid() == other.pid()
                && event.tid() == other.tid();
    }

    /** The text does not show where packets end, so an event without a name may have any that its thread had. */
    private static boolean sameThreadName(Event event, ShownEvent other, Set<List<Object>> earlier) {
        boolean unnamed = event.thread().equals("#" + event.tid());
        if (other.threadName() == null) {
            return unnamed || earlier.contains(List.<Object>of(event.pid(), event.tid(), event.thread()));
        }
        earlier.add(List.of(other.pid(), other.tid(), other.threadName()));
        return other.threadName().isEmpty() ? unnamed : other.threadName().equals(event.thread());
    }

    private static boolean sameFields(Event event, ShownEvent other) {
        Iterator<ShownEvent.Value> values = other.values().iterator();
        for (Map.Entry<String, Object> field : event.fields().entrySet()) {
            ShownEvent.Value value = values.hasNext() ? values.next() : null;
            if (value == null || !value.name().equals(field.getKey()) || !sameValue(field.getValue(), value)) {
                return false;
            }
        }
        return !values.hasNext();
    }

    private static boolean sameValue(Object ours, ShownEvent.Value theirs) {
        String shown = theirs.shown();
        if (theirs.textBytes() >= 0) {
            return ours == null
                    ? shown.equals("null") && theirs.textBytes() == NULL_TEXT_BYTES
                    : ours instanceof String text && sameText(text, theirs);
        } else if (ours instanceof Boolean) {
            return shown.equals(ours.toString());
        } else if (ours instanceof Double real) {
            return sameReal(real, Double.parseDouble(shown));
        } else if (ours instanceof String notFinite) {
            return notFinite.equals(shown.replaceAll("-?nan", "NaN").replace("inf", "Infinity"));
        }
        return ours != null && sameInteger(new BigInteger(ours.toString()), shown);
    }

    /** babeltrace2 stops at a NUL, and 2.0.4 shows an earlier value where that leaves nothing. */
    private static boolean sameText(String text, ShownEvent.Value theirs) {
        String visible = text.indexOf('\0') < 0 ? text : text.substring(0, text.indexOf('\0'));
        return text.getBytes(UTF_8).length == theirs.textBytes()
                && (visible.isEmpty() || visible.equals(theirs.shown()));
    }

    /** The shortest digits of a tiny binary32, such as 1.4E-45, are close to its value only as a float. */
    private static boolean sameReal(double ours, double theirs) {
        boolean sameFloat = (float) ours == (float) theirs && (float) ours != 0 && Float.isFinite((float) ours);
        return sameFloat || Math.abs(ours - theirs) <= REAL_TOLERANCE * Math.abs(ours);
    }

    private static boolean sameInteger(BigInteger ours, String shown) {
        if (!shown.startsWith("0")) {
            return ours.equals(new BigInteger(shown));
        }
        BigInteger bits = shown.startsWith("0x") ? new BigInteger(shown.substring(2), 16) : new BigInteger(shown, 8);
        // In these bases a negative number is shown as its two's complement.
        return ours.equals(ours.signum() < 0 ? bits.subtract(BigInteger.ONE.shiftLeft(bits.bitLength())) : bits);
    }
}
