package dev.ringmark.system.support;

import static dev.ringmark.system.support.RandomCtf2Fields.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ringmark.system.support.Babeltrace.Reading;
import dev.ringmark.system.support.RandomCtf2Fields.Field;
import dev.ringmark.system.support.RandomCtf2Fields.Member;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a CTF 2 trace with a random layout, whose fields have their meaning by role alone. */
public final class RandomCtf2 {
    private static final int EVENT_CLASSES = 4;
    private static final long OFFSET_SECONDS = 1_700_000_000;

    private final Random random;
    private final RandomCtf2Fields fields;
    private final byte[] uuid = new byte[16];
    private long packetBits;
    private long contentBits;
    private long beginCycles;
    private long cycles;
    private long packets;
    private long lost;
    private int eventId;

    private RandomCtf2(long seed, boolean beyondBabeltrace) {
        random = new Random(seed);
        fields = new RandomCtf2Fields(random, beyondBabeltrace);
        random.nextBytes(uuid);
    }

    /**
     * Returns what it holds.
     *
     * @param beyondBabeltrace allows what makes Babeltrace 2.1.1 abort: variable-length integers with roles, and static
     *     BLOBs of no bytes
     */
    public static Reading write(long seed, boolean beyondBabeltrace, Path directory) throws IOException {
        return new RandomCtf2(seed, beyondBabeltrace).write(Files.createDirectories(directory));
    }

    private Reading write(Path directory) throws IOException {
        Field header = packetHeader();
        Field context = packetContext();
        Field eventHeader = fields.struct(
                List.of(
                        new Member("kind", fields.unsigned(2, () -> eventId, "event-record-class-id")),
                        new Member("when", time(12, () -> cycles))),
                1);
        List<Field> payloads = Stream.generate(() -> fields.randomStruct(List.of(), 0))
                .limit(EVENT_CLASSES)
                .toList();
        writeMetadata(directory, header, context, eventHeader, payloads);

        List<String> events = new ArrayList<>();
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        for (; packets < 3; packets++) {
            cycles += 100_000;
            beginCycles = cycles;
            lost += packets;
            fields.write(header);
            int contextStart = fields.position();
            fields.write(context);
            for (int i = 0; i < 10; i++) {
                eventId = random.nextInt(EVENT_CLASSES);
                cycles += random.nextInt(1, 4000);
                fields.write(eventHeader);
                ObjectNode event = Event.JSON.createObjectNode().put("name", "event " + eventId);
                event.set("fields", Event.JSON.valueToTree(fields.write(payloads.get(eventId))));
                events.add(Babeltrace.line(
                        OFFSET_SECONDS * 1_000_000_000 + (7 + cycles) * 1000, event, Event.JSON.createObjectNode()));
            }
            contentBits = fields.position();
            packetBits = (contentBits / Byte.SIZE + 1 + random.nextInt(3)) * Byte.SIZE;
            fields.seek(contextStart);
            fields.write(context);
            stream.writeBytes(fields.takePacket((int) (packetBits / Byte.SIZE)));
        }
        Files.write(directory.resolve("stream"), stream.toByteArray());
        Collections.sort(events);
        return new Reading(events, lost, 0);
    }

    private Field packetHeader() {
        Field magic = withRole(
                fields.fixed("unsigned-integer", 32, 8, () -> 0xC1FC1FC1L, stored -> stored), "packet-magic-number");
        Field repeated = withRole(
                new Field(json("static-length-blob", "length", 16), Byte.SIZE, () -> fields.bytes(uuid)),
                "metadata-stream-uuid");
        return fields.struct(
                List.of(
                        new Member("first", magic),
                        new Member("class", fields.unsigned(3, () -> 5, "data-stream-class-id")),
                        new Member("trace", repeated)),
                1);
    }

    private Field packetContext() {
        List<Member> members = new ArrayList<>(List.of(
                new Member("a", fields.unsigned(28, () -> packetBits, "packet-total-length")),
                new Member("b", fields.unsigned(28, () -> contentBits, "packet-content-length")),
                new Member("c", time(28, () -> beginCycles)),
                new Member("d", fields.unsigned(28, () -> cycles, "packet-end-default-clock-timestamp")),
                new Member("e", fields.unsigned(8, () -> packets, "packet-sequence-number")),
                new Member("f", fields.unsigned(8, () -> lost, "discarded-event-record-counter-snapshot"))));
        Collections.shuffle(members, random);
        return fields.struct(members, 1);
    }

    private Field time(int bits, LongSupplier value) {
        return fields.unsigned(bits, value, "default-clock-timestamp");
    }

    private static Field withRole(Field field, String role) {
        ((ObjectNode) field.declaration()).putArray("roles").add(role);
        return field;
    }

    private void writeMetadata(Path directory, Field header, Field context, Field eventHeader, List<Field> payloads)
            throws IOException {
        List<JsonNode> fragments = new ArrayList<>();
        fragments.add(json(
                "preamble",
                "version",
                2,
                "uuid",
                IntStream.range(0, 16).map(i -> uuid[i] & 0xFF).toArray()));
        fragments.addAll(fields.aliases);
        fragments.add(json("trace-class", "packet-header-field-class", header.declaration()));
        fragments.add(json(
                "clock-class",
                "id",
                "us",
                "frequency",
                1_000_000,
                "origin",
                "unix-epoch",
                "offset-from-origin",
                Map.of("seconds", OFFSET_SECONDS, "cycles", 7)));
        fragments.add(json(
                "data-stream-class",
                "id",
                5,
                "default-clock-class-id",
                "us",
                "packet-context-field-class",
                context.declaration(),
                "event-record-header-field-class",
                eventHeader.declaration()));
        for (int id = 0; id < payloads.size(); id++) {
            fragments.add(json(
                    "event-record-class",
                    "id",
                    id,
                    "data-stream-class-id",
                    5,
                    "name",
                    "event " + id,
                    "payload-field-class",
                    payloads.get(id).declaration()));
        }
        Files.writeString(
                directory.resolve("metadata"),
                fragments.stream().map(fragment -> "\036" + fragment + "\n").collect(Collectors.joining()));
    }
}
