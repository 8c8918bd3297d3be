package dev.ringmark.analysis.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.ringmark.analysis.sql.SampleTrace;
import dev.ringmark.decoder.EventCursor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * What a viewer makes of an export, read with Google's protobuf library or with Jackson.
 *
 * @param row as in {@code shop/t1}, or {@code shop/-} for a span's own track
 * @param endNs -1 for an unfinished span, and -2 for an instant
 * @param arguments followed by {@code to ID} or {@code from ID} if an arrow starts or ends at it
 */
record Viewed(String row, String name, long startNs, long endNs, String arguments) {
    static final long UNFINISHED = -1;
    static final long INSTANT = -2;

    private static final Comparator<Viewed> ORDER =
            Comparator.comparingLong(Viewed::startNs).thenComparing(Viewed::toString);

    /** Both formats must say the same. Times count from {@code originNs}. */
    static List<Viewed> inBothFormats(Path traces, long originNs) throws Exception {
        ByteArrayOutputStream protobuf = new ByteArrayOutputStream();
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        try (EventCursor first = SampleTrace.open(traces);
                EventCursor second = SampleTrace.open(traces)) {
            Timeline.writePerfetto(first, protobuf);
            Timeline.writeChromeJson(second, json);
        }
        List<Viewed> viewed = perfetto(protobuf.toByteArray(), originNs).stream()
                .sorted(ORDER)
                .toList();
        assertThat(chrome(json.toString(UTF_8), originNs).stream().sorted(ORDER).toList())
                .isEqualTo(viewed);
        return viewed;
    }

    /** As Perfetto does: sorts by time, keeping the file's order among equals, and pairs by a stack for each track. */
    private static List<Viewed> perfetto(byte[] trace, long originNs) throws IOException {
        Map<Long, String> rows = new HashMap<>();
        Map<Long, String> processes = new HashMap<>();
        List<UnknownFieldSet> events = new ArrayList<>();
        for (UnknownFieldSet packet : messages(UnknownFieldSet.parseFrom(trace), 1)) {
            for (UnknownFieldSet track : messages(packet, 60)) {
                for (UnknownFieldSet process : messages(track, 3)) {
                    assertThat(processes.put(number(process, 1), text(process, 6)))
                            .isNull();
                    rows.put(number(track, 1), text(process, 6));
                }
                for (UnknownFieldSet thread : messages(track, 4)) {
                    rows.put(number(track, 1), processes.get(number(thread, 1)) + "/" + text(thread, 5));
                }
                if (track.hasField(5)) {
                    assertThat(rows.put(
                                    number(track, 1),
                                    rows.get(number(track, 5))
                                            + Map.of("waits", "", "state", " state")
                                                    .getOrDefault(text(track, 2), "/-")))
                            .isNull();
                }
            }
            if (packet.hasField(11)) {
                assertThat(number(packet, 10)).isPositive();
                events.add(packet);
            }
        }
        events.sort(Comparator.comparingLong(packet -> number(packet, 8)));
        List<Viewed> viewed = new ArrayList<>();
        Map<Long, Deque<Viewed>> stacks = new HashMap<>();
        for (UnknownFieldSet packet : events) {
            UnknownFieldSet event = messages(packet, 11).get(0);
            long timeNs = number(packet, 8) - originNs;
            Deque<Viewed> stack = stacks.computeIfAbsent(number(event, 11), track -> new ArrayDeque<>());
            if (number(event, 9) == 2) {
                viewed.add(stack.pop().endingAt(timeNs));
                continue;
            }
            String arguments = annotations(messages(event, 4), "{", "}")
                    + (event.hasField(47)
                            ? " to " + event.getField(47).getFixed64List().get(0)
                            : "")
                    + (event.hasField(48)
                            ? " from " + event.getField(48).getFixed64List().get(0)
                            : "");
            Viewed begun = new Viewed(rows.get(number(event, 11)), text(event, 23), timeNs, UNFINISHED, arguments);
            if (number(event, 9) == 1) {
                stack.push(begun);
            } else {
                assertThat(number(event, 9)).isEqualTo(3);
                viewed.add(begun.endingAt(INSTANT));
            }
        }
        stacks.values().forEach(viewed::addAll);
        return viewed;
    }

    private static List<Viewed> chrome(String json, long originNs) throws IOException {
        JsonNode trace = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(json);
        long shiftNs =
                Instant.parse(trace.at("/otherData/origin").asText()).getEpochSecond() * 1_000_000_000L - originNs;
        Map<String, String> names = new HashMap<>();
        Map<String, Viewed> open = new HashMap<>();
        List<Viewed> viewed = new ArrayList<>();
        for (JsonNode event : trace.required("traceEvents")) {
            String pid = event.required("pid").asText();
            String thread = pid + "/" + event.required("tid");
            String name = event.required("name").asText();
            String phase = event.required("ph").asText();
            // Through doubles, as viewers read them.
            long timeNs = Math.round(event.path("ts").asDouble() * 1000) + shiftNs;
            String row = names.get(pid) + "/" + (event.has("id2") ? "-" : names.get(thread));
            String arrow = event.has("bind_id")
                    ? (event.path("flow_out").asBoolean() ? " to " : "")
                            + (event.path("flow_in").asBoolean() ? " from " : "")
                            + Long.decode(event.get("bind_id").asText())
                    : "";
            Viewed begun = new Viewed(row, name, timeNs, UNFINISHED, plain(event.required("args")) + arrow);
            switch (phase) {
                case "M" ->
                    names.put(
                            name.equals("process_name") ? pid : thread,
                            event.at("/args/name").asText());
                case "i" -> viewed.add(begun.endingAt(INSTANT));
                case "X" ->
                    viewed.add(begun.endingAt(
                            timeNs + Math.round(event.required("dur").asDouble() * 1000)));
                case "B" -> viewed.add(begun);
                case "b" ->
                    assertThat(open.put(pid + event.required("id2"), begun)).isNull();
                case "e" -> viewed.add(open.remove(pid + event.required("id2")).endingAt(timeNs));
                default -> throw new AssertionError(event.toString());
            }
        }
        viewed.addAll(open.values());
        return viewed;
    }

    private Viewed endingAt(long timeNs) {
        return new Viewed(row, name, startNs, timeNs, arguments);
    }

    private static String plain(JsonNode value) {
        // Perfetto cannot tell an empty array from an empty structure.
        StringJoiner items =
                value.isArray() && !value.isEmpty() ? new StringJoiner(" ", "[", "]") : new StringJoiner(" ", "{", "}");
        if (value.isArray()) {
            value.forEach(item -> items.add(plain(item)));
        }
        value.properties().forEach(member -> items.add(member.getKey() + "=" + plain(member.getValue())));
        return value.isValueNode() ? value.asText() : items.toString();
    }

    private static String annotations(List<UnknownFieldSet> annotations, String open, String close) throws IOException {
        StringJoiner items = new StringJoiner(" ", open, close);
        for (UnknownFieldSet annotation : annotations) {
            items.add((open.equals("{") ? text(annotation, 10) + "=" : "") + value(annotation));
        }
        return items.toString();
    }

    private static String value(UnknownFieldSet annotation) throws IOException {
        int field = annotation.asMap().keySet().stream()
                .filter(key -> key != 10)
                .findFirst()
                .orElse(11);
        return switch (field) {
            case 2 -> Boolean.toString(number(annotation, 2) != 0);
            case 3 -> Long.toUnsignedString(number(annotation, 3));
            case 4 -> Long.toString(number(annotation, 4));
            case 5 ->
                Double.toString(Double.longBitsToDouble(
                        annotation.getField(5).getFixed64List().get(0)));
            case 6, 9 -> text(annotation, field);
            case 11 -> annotations(messages(annotation, 11), "{", "}");
            case 12 -> annotations(messages(annotation, 12), "[", "]");
            default -> throw new AssertionError(annotation.toString());
        };
    }

    private static List<UnknownFieldSet> messages(UnknownFieldSet parent, int field) throws IOException {
        List<UnknownFieldSet> messages = new ArrayList<>();
        for (ByteString bytes : parent.getField(field).getLengthDelimitedList()) {
            messages.add(UnknownFieldSet.parseFrom(bytes));
        }
        return messages;
    }

    private static long number(UnknownFieldSet message, int field) {
        return message.getField(field).getVarintList().get(0);
    }

    private static String text(UnknownFieldSet message, int field) {
        ByteString text = message.getField(field).getLengthDelimitedList().get(0);
        assertThat(text.isValidUtf8()).isTrue();
        return text.toStringUtf8();
    }
}
