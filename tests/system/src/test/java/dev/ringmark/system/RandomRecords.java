package dev.ringmark.system;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates a program that declares random records and emits random values of them, and what it should record. */
final class RandomRecords {
    private static final int EVENTS_PER_TYPE = 3;
    private static final int MAX_DEPTH = 3;

    private record Value(String source, Object expected) {}

    private record Type(String name, Supplier<Value> values) {}

    private final Random random;
    private final StringBuilder members = new StringBuilder();
    private final StringBuilder calls = new StringBuilder();
    private final List<Object> expected = new ArrayList<>();
    private int records;

    RandomRecords(long seed, int tracepoints) {
        random = new Random(seed);
        for (int i = 0; i < tracepoints; i++) {
            Type type = record(0);
            members.append("static void emit%d() {%nvar point = Tracepoint.define(\"random:%d\", %s.class);%n"
                    .formatted(i, i, type.name()));
            for (int event = 0; event < EVENTS_PER_TYPE; event++) {
                Value value = type.values().get();
                members.append("point.emit(" + value.source() + ");\n");
                expected.add(value.expected());
            }
            members.append("}\n");
            calls.append("emit" + i + "();\n");
        }
    }

    String source() {
        return "import dev.ringmark.*; import java.time.*; import java.util.*;\npublic class Generated {\n" + members
                + "public static void main(String[] args) {\n" + calls + "}}\n";
    }

    /** The fields of each event, in order. */
    List<Object> expected() {
        return expected;
    }

    private Type record(int depth) {
        String name = "R" + records++;
        List<Type> components = Stream.generate(() -> any(depth))
                .limit(random.nextInt(1, depth == 0 ? 10 : 4))
                .toList();
        StringJoiner declaration = new StringJoiner(", ", "record " + name + "(", ") {}\n");
        for (int i = 0; i < components.size(); i++) {
            declaration.add(components.get(i).name() + " f" + i);
        }
        members.append(declaration);
        return new Type(name, () -> {
            StringJoiner source = new StringJoiner(", ", "new " + name + "(", ")");
            Map<String, Object> fields = new LinkedHashMap<>();
            for (Type component : components) {
                Value value = component.values().get();
                source.add(value.source());
                fields.put("f" + fields.size(), value.expected());
            }
            return new Value(source.toString(), fields);
        });
    }

    private Type any(int depth) {
        return switch (random.nextInt(depth < MAX_DEPTH ? 7 : 6)) {
            case 0, 1, 2 -> primitive();
            case 3 -> orNull(boxed(primitive()));
            case 4 -> orNull(array(primitive()));
            case 5 -> orNull(jdkValue());
            default -> orNull(record(depth + 1));
        };
    }

    private Type primitive() {
        return switch (random.nextInt(7)) {
            case 0 -> primitive("boolean", random::nextBoolean, "");
            case 1 -> primitive("byte", () -> (long) (byte) random.nextInt(), "");
            case 2 -> primitive("short", () -> (long) (short) random.nextInt(), "");
            case 3 -> primitive("int", () -> (long) random.nextInt(), "");
            case 4 -> primitive("long", random::nextLong, "L");
            // Eighths, whose digits are the same as a float and as a double.
            case 5 -> primitive("float", () -> random.nextInt(-8000, 8000) / 8.0, "");
            default -> primitive("double", () -> Math.scalb(random.nextGaussian(), random.nextInt(-900, 900)), "");
        };
    }

    private static Type primitive(String name, Supplier<Object> values, String suffix) {
        return new Type(name, () -> {
            Object value = values.get();
            return new Value("(" + name + ") " + value + suffix, value);
        });
    }

    private static Type boxed(Type primitive) {
        String name = primitive.name();
        String box = name.equals("int") ? "Integer" : Character.toUpperCase(name.charAt(0)) + name.substring(1);
        return new Type(box, primitive.values());
    }

    private Type array(Type element) {
        return new Type(element.name() + "[]", () -> {
            List<Value> items =
                    Stream.generate(element.values()).limit(random.nextInt(6)).toList();
            String source = items.stream().map(Value::source).collect(Collectors.joining(", ", "[] {", "}"));
            Stream<Object> values = items.stream().map(Value::expected);
            return new Value(
                    "new " + element.name() + source,
                    element.name().equals("byte")
                            ? values.map(value -> HexFormat.of().toHexDigits(((Long) value).byteValue()))
                                    .collect(Collectors.joining())
                            : values.toList());
        });
    }

    private Type jdkValue() {
        return switch (random.nextInt(4)) {
            case 0 -> parsed("UUID", "fromString", () -> new UUID(random.nextLong(), random.nextLong()));
            case 1 ->
                parsed("Instant", "parse", () -> Instant.ofEpochSecond(random.nextLong() >> 10, random.nextInt()));
            case 2 ->
                parsed(
                        "Duration",
                        "parse",
                        () -> Duration.ofSeconds(random.nextInt()).multipliedBy(1000));
            default -> parsed("String", "valueOf", () -> Long.toString(random.nextLong() >> random.nextInt(64), 36));
        };
    }

    private static Type parsed(String name, String factory, Supplier<Object> values) {
        return new Type(name, () -> {
            String text = values.get().toString();
            return new Value(name + "." + factory + "(\"" + text + "\")", text);
        });
    }

    private Type orNull(Type type) {
        return new Type(
                type.name(),
                () -> random.nextInt(4) == 0
                        ? new Value("null", null)
                        : type.values().get());
    }
}
