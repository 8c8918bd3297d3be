package dev.ringmark.system.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up CTF 2 field classes of every type, and writes random values of them. */
final class RandomCtf2Fields {
    /** A field class, and what writes one aligned value of it and returns that as Ringmark's JSON would show it. */
    record Field(JsonNode declaration, int alignment, Supplier<@Nullable Object> writer) {}

    record Member(String name, Field field) {}

    private static final List<String> ENCODINGS = List.of("utf-8", "utf-16be", "utf-16le", "utf-32be", "utf-32le");
    private static final List<String> TEXTS = List.of("", "a", "größe", "\u0100\u0001", "x🙂");
    private static final List<String> NAMES = List.of("f", "_f", "a b.", "ö\"\\", "id", "timestamp");

    /** The fragments that declare the aliases so far. */
    final List<JsonNode> aliases = new ArrayList<>();

    final boolean bigEndian;

    private final Random random;
    private final boolean beyondBabeltrace;
    private final BitSet packet = new BitSet();
    private int position;
    private int members;

    RandomCtf2Fields(Random random, boolean beyondBabeltrace) {
        this.beyondBabeltrace = beyondBabeltrace;
        this.random = random;
        bigEndian = random.nextBoolean();
    }

    int position() {
        return position;
    }

    void seek(int to) {
        position = to;
    }

    /** Returns that many bytes, and starts the next packet. */
    byte[] takePacket(int bytes) {
        byte[] whole = Arrays.copyOf(packet.toByteArray(), bytes);
        packet.clear();
        position = 0;
        return whole;
    }

    @Nullable
    Object write(Field field) {
        position += -position & (field.alignment() - 1);
        return field.writer().get();
    }

    static ObjectNode json(String type, Object... properties) {
        ObjectNode object = Event.JSON.createObjectNode().put("type", type);
        for (int i = 0; i < properties.length; i += 2) {
            object.set((String) properties[i], Event.JSON.valueToTree(properties[i + 1]));
        }
        return object;
    }

    /** A structure of random members. The path leads to it from the root of the payload. */
    Field randomStruct(List<String> path, int depth) {
        List<Member> chosen = new ArrayList<>();
        for (int i = random.nextInt(depth == 0 ? 8 : 3); i >= 0; i--) {
            if (random.nextInt(3) == 0) {
                addDependent(chosen, path, depth);
            } else {
                String name = newName();
                chosen.add(new Member(name, any(with(path, name), depth + 1)));
            }
        }
        return struct(chosen, 1 << random.nextInt(6));
    }

    Field struct(List<Member> chosen, int leastAlignment) {
        List<Object> declared = new ArrayList<>();
        int alignment = leastAlignment;
        for (Member member : chosen) {
            declared.add(
                    Map.of("name", member.name(), "field-class", member.field().declaration()));
            alignment = Math.max(alignment, member.field().alignment());
        }
        return new Field(
                json("structure", "member-classes", declared, "minimum-alignment", leastAlignment), alignment, () -> {
                    Map<String, @Nullable Object> values = new LinkedHashMap<>();
                    chosen.forEach(member -> values.put(member.name(), write(member.field())));
                    return values;
                });
    }

    /** Of at least that many bits, in any of the ways to store one. Its size is the same for each value. */
    Field unsigned(int bits, LongSupplier value, String... roles) {
        Field field;
        if (random.nextInt(3) == 0 && (beyondBabeltrace || roles.length == 0)) {
            field = new Field(
                    json("variable-length-unsigned-integer"),
                    Byte.SIZE,
                    () -> leb128(BigInteger.valueOf(value.getAsLong()), (bits + 6) / 7));
        } else {
            field = fixed("unsigned-integer", bits + random.nextInt(Long.SIZE - bits), value, stored -> stored);
        }
        if (roles.length > 0) {
            ((ObjectNode) field.declaration()).set("roles", Event.JSON.valueToTree(roles));
        }
        return field;
    }

    Field fixed(String type, int bits, LongSupplier value, LongFunction<Object> shown) {
        return fixed(type, bits, 1 << random.nextInt(7), value, shown);
    }

    Field fixed(String type, int bits, int alignment, LongSupplier value, LongFunction<Object> shown) {
        // The byte order may change only between bytes.
        boolean big = (alignment >= Byte.SIZE && bits % Byte.SIZE == 0) ? random.nextBoolean() : bigEndian;
        ObjectNode declaration = json(
                "fixed-length-" + type,
                "length",
                bits,
                "alignment",
                alignment,
                "byte-order",
                big ? "big-endian" : "little-endian");
        boolean stated = random.nextInt(3) == 0;
        boolean lowestFirst = stated ? random.nextBoolean() : !big;
        if (stated) {
            declaration.put("bit-order", lowestFirst ? "first-to-last" : "last-to-first");
        }
        return new Field(declaration, alignment, () -> {
            long stored = value.getAsLong() & (-1L >>> (Long.SIZE - bits));
            for (int i = 0; i < bits; i++, position++) {
                packet.set(big ? position ^ 7 : position, (stored >>> (lowestFirst ? i : bits - 1 - i) & 1) != 0);
            }
            return shown.apply(stored);
        });
    }

    String bytes(byte[] bytes) {
        for (int i = 0; i < bytes.length * Byte.SIZE; i++) {
            packet.set(position++, (bytes[i / Byte.SIZE] >> (i % Byte.SIZE) & 1) != 0);
        }
        return HexFormat.of().formatHex(bytes);
    }

    private Field any(List<String> path, int depth) {
        int kind = random.nextInt(depth < 4 ? 14 : 11);
        if (kind == 11) {
            return array(json("static-length-array", "length", 2), () -> 2, path, depth);
        }
        if (kind > 11) {
            return randomStruct(path, depth);
        }
        Field field = scalar(kind);
        if (random.nextInt(4) > 0) {
            return field;
        }
        String alias = "alias " + aliases.size();
        aliases.add(json("field-class-alias", "name", alias, "field-class", field.declaration()));
        return new Field(Event.JSON.valueToTree(alias), field.alignment(), field.writer());
    }

    private Field scalar(int kind) {
        int bits = 1 + random.nextInt(Long.SIZE);
        int blobBytes = bits % 5 + (beyondBabeltrace ? 0 : 1);
        return switch (kind) {
            case 0 ->
                fixed(
                        random.nextBoolean() ? "unsigned-integer" : "bit-array",
                        bits,
                        random::nextLong,
                        RandomCtf2Fields::big);
            case 1 -> fixed("signed-integer", bits, random::nextLong, stored -> stored << -bits >> -bits);
            case 2 -> fixed("boolean", bits, () -> random.nextInt(2) * random.nextLong(), stored -> stored != 0);
            case 3 ->
                fixed("floating-point-number", 32, () -> Float.floatToIntBits(random.nextInt(-99, 99) / 4f), stored ->
                        (double) Float.intBitsToFloat((int) stored));
            case 4 ->
                fixed(
                        "floating-point-number",
                        64,
                        () -> Double.doubleToLongBits(random.nextInt(-99, 99) / 3.0),
                        Double::longBitsToDouble);
            case 5 -> variableInteger(random.nextBoolean());
            case 6 -> enumeration();
            case 7 -> bitMap();
            case 8 -> blob(json("static-length-blob", "length", blobBytes), () -> blobBytes);
            case 9 -> text(json("static-length-string", "length", bits % 4 * 4), () -> bits % 4 * 4);
            default -> text(json("null-terminated-string"), null);
        };
    }

    private Field variableInteger(boolean signed) {
        return new Field(json("variable-length-" + (signed ? "" : "un") + "signed-integer"), Byte.SIZE, () -> {
            long bits = random.nextLong() >> random.nextInt(Long.SIZE);
            BigInteger value = signed ? BigInteger.valueOf(bits) : big(bits);
            return leb128(value, Math.max(1, (value.bitLength() + (signed ? 7 : 6)) / 7));
        });
    }

    private Field enumeration() {
        Field field = fixed(
                "signed-integer",
                3,
                random::nextLong,
                stored ->
                        stored == 7 || stored == 0 || stored == 3 ? "some" : stored == 1 ? "one" : stored << 61 >> 61);
        ((ObjectNode) field.declaration())
                .set(
                        "mappings",
                        Event.JSON.valueToTree(new TreeMap<>(Map.of(
                                "some", new int[][] {{-1, 0}, {3, 3}}, "one", new int[][] {{1, 1}}))));
        return field;
    }

    private Field bitMap() {
        Field field = fixed("bit-map", 6, random::nextLong, stored -> {
            List<String> flags = new ArrayList<>(List.of("A", "B"));
            flags.removeIf(flag -> (stored & (flag.equals("A") ? 0b000001 : 0b100110)) == 0);
            return Event.JSON.createObjectNode().put("value", stored).set("flags", Event.JSON.valueToTree(flags));
        });
        ((ObjectNode) field.declaration())
                .set("flags", Event.JSON.valueToTree(new TreeMap<>(Map.of("A", new int[][] {{0, 0}}, "B", new int[][] {
                    {1, 2}, {5, 5}
                }))));
        return field;
    }

    private Field blob(ObjectNode declaration, IntSupplier length) {
        return new Field(declaration, Byte.SIZE, () -> {
            byte[] content = new byte[length.getAsInt()];
            random.nextBytes(content);
            return bytes(content);
        });
    }

    private Field text(ObjectNode declaration, @Nullable IntSupplier room) {
        String encoding = ENCODINGS.get(random.nextInt(ENCODINGS.size()));
        Charset charset = Charset.forName(encoding);
        return new Field(declaration.put("encoding", encoding), Byte.SIZE, () -> {
            String text = TEXTS.get(random.nextInt(TEXTS.size()));
            if (room == null) {
                bytes((text + "\0").getBytes(charset));
                return text;
            }
            String fitting = text.getBytes(charset).length <= room.getAsInt() ? text : "";
            bytes(Arrays.copyOf((fitting + "\0rest").getBytes(charset), room.getAsInt()));
            return fitting;
        });
    }

    private Field array(ObjectNode declaration, IntSupplier length, List<String> path, int depth) {
        Field element = any(path, depth + 1);
        int leastAlignment = 1 << random.nextInt(6);
        declaration.put("minimum-alignment", leastAlignment).set("element-field-class", element.declaration());
        return new Field(declaration, Math.max(leastAlignment, element.alignment()), () -> {
            List<@Nullable Object> items = new ArrayList<>();
            for (int i = 0; i < length.getAsInt(); i++) {
                items.add(write(element));
            }
            return items;
        });
    }

    /** Adds a length or a selector of 0, 4 or 8, and a field that depends on it. Either may be inside a structure. */
    private void addDependent(List<Member> chosen, List<String> path, int depth) {
        int kind = random.nextInt(depth < 3 ? 6 : 2);
        AtomicInteger key = new AtomicInteger();
        LongSupplier next = () -> key.updateAndGet(before -> 4 * random.nextInt(3));
        Field keyField = kind == 5 ? fixed("boolean", 4, next, stored -> stored != 0) : unsigned(4, next);
        List<String> keyPath = List.of(newName());
        if (kind != 5 && random.nextInt(4) == 0) {
            AtomicInteger side = new AtomicInteger();
            String sideName = newName();
            chosen.add(new Member(sideName, unsigned(4, () -> side.updateAndGet(before -> 4 * random.nextInt(3)))));
            keyField = variant(Map.of("path", List.of(sideName)), side, keyField, unsigned(4, next));
        }
        if (random.nextInt(3) == 0 && !keyField.declaration().has("options")) {
            keyField = struct(List.of(new Member("key", keyField)), 1);
            keyPath = with(keyPath, "key");
        }
        chosen.add(new Member(keyPath.get(0), keyField));

        String name = newName();
        boolean nested = random.nextInt(3) == 0;
        boolean absolute = random.nextBoolean();
        List<@Nullable String> steps = new ArrayList<>(absolute ? path : Collections.nCopies(nested ? 1 : 0, null));
        steps.addAll(keyPath);
        Object location = absolute ? Map.of("origin", "event-record-payload", "path", steps) : Map.of("path", steps);
        Field field =
                dependent(kind, location, key, nested ? with(with(path, name), "inner") : with(path, name), depth);
        chosen.add(new Member(name, nested ? struct(List.of(new Member("inner", field)), 1) : field));
    }

    private Field dependent(int kind, Object location, AtomicInteger key, List<String> path, int depth) {
        return switch (kind) {
            case 0 -> blob(json("dynamic-length-blob", "length-field-location", location), key::get);
            case 1 -> text(json("dynamic-length-string", "length-field-location", location), key::get);
            case 2 -> array(json("dynamic-length-array", "length-field-location", location), key::get, path, depth + 1);
            case 3 -> variant(location, key, any(path, depth + 1), any(path, depth + 1));
            default -> {
                Field value = any(path, depth + 1);
                ObjectNode declaration =
                        json("optional", "selector-field-location", location, "field-class", value.declaration());
                if (kind == 4) {
                    declaration.set("selector-field-ranges", Event.JSON.valueToTree(new int[][] {{3, 4}, {8, 8}}));
                }
                yield new Field(declaration, 1, () -> key.get() == 0 ? null : write(value));
            }
        };
    }

    private Field variant(Object location, AtomicInteger key, Field ofFour, Field other) {
        List<Object> options = List.of(
                Map.of(
                        "name",
                        "four",
                        "selector-field-ranges",
                        new int[][] {{4, 4}},
                        "field-class",
                        ofFour.declaration()),
                Map.of(
                        "name",
                        "other",
                        "selector-field-ranges",
                        new int[][] {{0, 1}, {5, 9}},
                        "field-class",
                        other.declaration()));
        return new Field(
                json("variant", "selector-field-location", location, "options", options),
                1,
                () -> write(key.get() == 4 ? ofFour : other));
    }

    private BigInteger leb128(BigInteger value, int length) {
        for (int i = 0; i < length; i++) {
            bytes(new byte[] {(byte) ((value.shiftRight(7 * i).intValue() & 0x7F) | (i + 1 < length ? 0x80 : 0))});
        }
        return value;
    }

    private String newName() {
        return NAMES.get(random.nextInt(NAMES.size())) + members++;
    }

    private static BigInteger big(long unsigned) {
        return new BigInteger(Long.toUnsignedString(unsigned));
    }

    private static List<String> with(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
