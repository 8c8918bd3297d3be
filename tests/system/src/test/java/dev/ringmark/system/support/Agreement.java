package dev.ringmark.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.fail;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
                && event.tid() == other.tid()
                && Objects.equals(event.traceId(), other.traceId())
                && sameStack(event.stack(), other.stack());
    }

    /** In place of empty text, 2.0.4 shows an earlier value. */
    private static boolean sameStack(List<String> ours, String theirs) {
        return (ours == null || theirs == null)
                ? (ours == null && theirs == null)
                : (ours.isEmpty() || ours.equals(theirs.lines().toList()));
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
        Iterator<Shown.Field> shown = other.fields().iterator();
        return (event.span() == null || sameSpan(event.span(), shown)) && sameMembers(event.fields(), shown);
    }

    private static boolean sameSpan(Event.SpanKeys span, Iterator<Shown.Field> shown) {
        String idField = span.phase().equals("whole") ? "span" : "span_" + span.phase();
        return span.id().matches("[0-9a-f]{16}")
                && sameLeading(idField, new BigInteger(span.id(), 16), shown)
                && (span.phase().equals("begin")
                        || (sameLeading("duration_ns", span.durationNs(), shown)
                                && sameLeading("failure", span.failure(), shown)));
    }

    private static boolean sameLeading(String name, Object ours, Iterator<Shown.Field> shown) {
        Shown.Field field = shown.hasNext() ? shown.next() : null;
        return field != null && field.name().matches(name + "(_\\d+)?") && sameValue(ours, field.value());
    }

    private static boolean sameMembers(Map<?, ?> ours, Iterator<Shown.Field> shown) {
        for (Map.Entry<?, ?> member : ours.entrySet()) {
            Shown.Field field = shown.hasNext() ? shown.next() : null;
            if (field == null
                    || !field.name().equals(member.getKey())
                    || !sameValue(member.getValue(), field.value())) {
                return false;
            }
        }
        return !shown.hasNext();
    }

    private static boolean sameValue(Object ours, Shown theirs) {
        if (theirs instanceof Shown.Text text) {
            return ours == null
                    ? text.text().equals("null") && text.bytes() == NULL_TEXT_BYTES
                    : ours instanceof String string && sameText(string, text);
        } else if (theirs instanceof Shown.Variant variant) {
            return variant.value() instanceof Shown.Structure parts
                    ? sameOption(ours, variant.option(), parts)
                    : variant.option().equals("value") && sameValue(ours, variant.value());
        }
        return theirs instanceof Shown.Word word && sameWord(ours, word.word());
    }

    private static boolean sameOption(Object ours, String option, Shown.Structure parts) {
        return switch (option) {
            case "null" -> ours == null;
            case "uuid" ->
                new UUID(number(parts.word(0)), number(parts.word(1)))
                        .toString()
                        .equals(ours);
            case "instant" ->
                Instant.ofEpochSecond(number(parts.word(0)), number(parts.word(1)))
                        .toString()
                        .equals(ours);
            case "duration" ->
                Duration.ofSeconds(number(parts.word(0)), number(parts.word(1)))
                        .toString()
                        .equals(ours);
            case "bytes" -> (hexOf(itemsOf(parts)) + cutOf(parts)).equals(ours);
            case "array" -> ours instanceof List<?> list && sameItems(list, itemsOf(parts), cutOf(parts));
            case "record" ->
                ours instanceof Map<?, ?> map && sameMembers(map, parts.fields().iterator());
            default -> false;
        };
    }

    private static boolean sameItems(List<?> ours, List<Shown> items, String cut) {
        return ours.size() == items.size() + (cut.isEmpty() ? 0 : 1)
                && IntStream.range(0, items.size()).allMatch(i -> sameValue(ours.get(i), items.get(i)))
                && (cut.isEmpty() || cut.equals(ours.get(items.size())));
    }

    private static List<Shown> itemsOf(Shown.Structure array) {
        return ((Shown.Items) array.fields().get(2).value()).items();
    }

    private static String cutOf(Shown.Structure array) {
        return array.word(0).equals("0") ? "" : "…+" + array.word(0);
    }

    private static String hexOf(List<Shown> bytes) {
        return bytes.stream()
                .map(item -> HexFormat.of().toHexDigits((byte) number(((Shown.Word) item).word())))
                .collect(Collectors.joining());
    }

    private static long number(String shown) {
        return shown.startsWith("0x") ? Long.parseUnsignedLong(shown.substring(2), 16) : Long.parseLong(shown);
    }

    private static boolean sameWord(Object ours, String shown) {
        if (ours instanceof Boolean) {
            return shown.equals(ours.toString());
        } else if (ours instanceof Double real) {
            return sameReal(real, Double.parseDouble(shown));
        } else if (ours instanceof String notFinite) {
            return notFinite.equals(shown.replaceAll("-?nan", "NaN").replace("inf", "Infinity"));
        }
        return ours instanceof Number && sameInteger(new BigInteger(ours.toString()), shown);
    }

    /** babeltrace2 stops at a NUL, and 2.0.4 shows an earlier value where that leaves nothing. */
    private static boolean sameText(String text, Shown.Text theirs) {
        String visible = text.indexOf('\0') < 0 ? text : text.substring(0, text.indexOf('\0'));
        return text.getBytes(UTF_8).length == theirs.bytes() && (visible.isEmpty() || visible.equals(theirs.text()));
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
