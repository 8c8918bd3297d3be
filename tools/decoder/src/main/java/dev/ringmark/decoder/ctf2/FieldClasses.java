package dev.ringmark.decoder.ctf2;

import dev.ringmark.decoder.model.FieldLocation;
import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.IntegerRange;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Scope;
import dev.ringmark.decoder.model.Type;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses field classes, and keeps the aliases among them. */
final class FieldClasses {
    private static final Type BYTE = new Type.Int(Byte.SIZE, Byte.SIZE, false, Type.Endianness.LITTLE, 16, false, null);
    private static final Set<String> ENCODINGS = Set.of("utf-8", "utf-16be", "utf-16le", "utf-32be", "utf-32le");

    private final MetadataBudget budget;
    private final Map<String, Type> aliases = new HashMap<>();

    FieldClasses(MetadataBudget budget) {
        this.budget = budget;
    }

    void addAlias(JsonObject fragment) {
        fragment.allow("type", "name", "field-class");
        String name = JsonObject.checkName(fragment.text("name"));
        if (aliases.put(name, parse(fragment, "field-class", 0)) != null) {
            throw new MetadataException("it repeats the alias \"" + name + "\"");
        }
    }

    /** The structure in that property, or an empty one if it is missing. */
    Type.Struct scope(JsonObject fragment, String property) {
        if (!fragment.has(property)) {
            return Type.Struct.EMPTY;
        }
        if (parse(fragment, property, 0) instanceof Type.Struct struct) {
            return struct;
        }
        throw JsonObject.invalid(property, "a structure");
    }

    private Type parse(JsonObject parent, String property, int depth) {
        if (depth > Type.MAX_DEPTH) {
            throw new MetadataException("types are nested deeper than the limit of " + Type.MAX_DEPTH);
        }
        budget.declare(1);
        if (parent.get(property) instanceof String alias) {
            Type type = aliases.get(alias);
            if (type == null) {
                throw new MetadataException("the alias \"" + alias + "\" is not declared before its use");
            }
            return type;
        }
        JsonObject json = parent.object(property);
        String type = json.text("type");
        return switch (type) {
            case "fixed-length-bit-array" -> NumberClasses.bitArray(json);
            case "fixed-length-bit-map" -> NumberClasses.bitMap(json, budget);
            case "fixed-length-boolean" -> NumberClasses.bool(json);
            case "fixed-length-floating-point-number" -> NumberClasses.real(json);
            case "fixed-length-unsigned-integer" -> NumberClasses.fixedInteger(json, false, budget);
            case "fixed-length-signed-integer" -> NumberClasses.fixedInteger(json, true, budget);
            case "variable-length-unsigned-integer" -> NumberClasses.variableInteger(json, false, budget);
            case "variable-length-signed-integer" -> NumberClasses.variableInteger(json, true, budget);
            case "null-terminated-string" -> {
                json.allow("type", "encoding");
                yield new Type.Text(encoding(json));
            }
            case "static-length-string" -> {
                json.allow("type", "encoding", "length");
                yield new Type.SizedText(fixedArray(json, BYTE), encoding(json));
            }
            case "dynamic-length-string" -> {
                json.allow("type", "encoding", "length-field-location");
                yield new Type.SizedText(dynamicArray(json, BYTE), encoding(json));
            }
            case "static-length-blob" -> fixedBlob(json);
            case "dynamic-length-blob" -> {
                json.allow("type", "media-type", "length-field-location");
                yield new Type.Blob(dynamicArray(json, BYTE), Set.of());
            }
            case "static-length-array" -> {
                json.allow("type", "element-field-class", "minimum-alignment", "length");
                yield fixedArray(json, parse(json, "element-field-class", depth + 1));
            }
            case "dynamic-length-array" -> {
                json.allow("type", "element-field-class", "minimum-alignment", "length-field-location");
                yield dynamicArray(json, parse(json, "element-field-class", depth + 1));
            }
            case "structure" -> struct(json, depth);
            case "optional" -> optional(json, depth);
            case "variant" -> variant(json, depth);
            default -> throw Drafts.unknown("type", type);
        };
    }

    private static Type fixedBlob(JsonObject json) {
        json.allow("type", "media-type", "length", "roles");
        Set<FieldRole> roles = NumberClasses.roles(json);
        for (FieldRole role : roles) {
            if (role != FieldRole.UUID || json.unsigned("length") != 2 * Long.BYTES) {
                throw new MetadataException(
                        "a BLOB of " + json.get("length") + " bytes cannot have the role " + role.label);
            }
        }
        return new Type.Blob(fixedArray(json, BYTE), roles);
    }

    private static Type fixedArray(JsonObject json, Type element) {
        long length = json.unsigned("length");
        if (length < 0) {
            throw JsonObject.invalid("length", "less than 2^63");
        }
        return new Type.FixedArray(element, length, NumberClasses.alignment(json, "minimum-alignment"));
    }

    private Type dynamicArray(JsonObject json, Type element) {
        return new Type.DynamicArray(
                element, location(json, "length-field-location"), NumberClasses.alignment(json, "minimum-alignment"));
    }

    private static Charset encoding(JsonObject json) {
        String name = json.text("encoding", "utf-8");
        if (!ENCODINGS.contains(name)) {
            throw Drafts.unknown("encoding", name);
        }
        return Charset.forName(name);
    }

    private Type struct(JsonObject json, int depth) {
        json.allow("type", "member-classes", "minimum-alignment");
        List<Type.Member> members = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (JsonObject member : json.objects("member-classes")) {
            member.allow("name", "field-class");
            String name = JsonObject.checkName(member.text("name"));
            if (!names.add(name)) {
                throw new MetadataException("a structure has two members named \"" + name + "\"");
            }
            try {
                members.add(new Type.Member(name, parse(member, "field-class", depth + 1)));
            } catch (MetadataException e) {
                throw depth > 0 ? e : new MetadataException("in the field " + name + ", " + e.getMessage());
            }
        }
        return new Type.Struct(members, NumberClasses.alignment(json, "minimum-alignment"));
    }

    private Type optional(JsonObject json, int depth) {
        json.allow("type", "field-class", "selector-field-location", "selector-field-ranges");
        List<IntegerRange> ranges =
                json.has("selector-field-ranges") ? json.ranges("selector-field-ranges") : List.of();
        budget.declare(ranges.size());
        return new Type.OptionalField(
                location(json, "selector-field-location"), ranges, parse(json, "field-class", depth + 1));
    }

    private Type variant(JsonObject json, int depth) {
        json.allow("type", "options", "selector-field-location");
        List<Type.Option> options = new ArrayList<>();
        List<IntegerRange> all = new ArrayList<>();
        for (JsonObject option : json.objects("options")) {
            option.allow("name", "field-class", "selector-field-ranges");
            List<IntegerRange> ranges = option.ranges("selector-field-ranges");
            budget.declare(ranges.size() - 1);
            all.addAll(merged(ranges));
            options.add(new Type.Option(
                    JsonObject.checkName(option.text("name", "")), ranges, parse(option, "field-class", depth + 1)));
        }
        if (options.isEmpty()) {
            throw JsonObject.invalid("options", "an array of at least one option");
        }
        if (merged(all).size() < all.size()) {
            throw new MetadataException("the ranges of two options of a variant overlap");
        }
        return new Type.Choice(location(json, "selector-field-location"), options);
    }

    /** Joins those that overlap. */
    private static List<IntegerRange> merged(List<IntegerRange> ranges) {
        List<IntegerRange> sorted = new ArrayList<>(ranges);
        sorted.sort(Comparator.comparing(IntegerRange::first));
        List<IntegerRange> merged = new ArrayList<>();
        for (IntegerRange range : sorted) {
            IntegerRange before = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (before == null || before.last().compareTo(range.first()) < 0) {
                merged.add(range);
            } else {
                merged.set(
                        merged.size() - 1,
                        new IntegerRange(before.first(), before.last().max(range.last())));
            }
        }
        return merged;
    }

    private FieldLocation location(JsonObject parent, String property) {
        if (parent.get(property) instanceof List) {
            throw Drafts.refusal("an array as \"" + property + "\"");
        }
        JsonObject json = parent.object(property);
        json.allow("origin", "path");
        List<?> steps = json.array("path");
        if (steps.isEmpty() || !(steps.get(steps.size() - 1) instanceof String)) {
            throw JsonObject.invalid("path", "an array that ends with a name");
        }
        budget.declare(steps.size() - 1);
        List<String> path = new ArrayList<>();
        int parents = 0;
        for (Object step : steps) {
            if (step instanceof String name) {
                path.add(JsonObject.checkName(name));
            } else if (!step.equals(Fragments.NULL)) {
                throw JsonObject.invalid("path", "an array of names and nulls");
            } else if (path.isEmpty()) {
                parents++;
            } else {
                path.remove(path.size() - 1);
            }
        }
        return new FieldLocation(json.has("origin") ? origin(json.text("origin")) : null, parents, path);
    }

    private static Scope origin(String name) {
        return switch (name) {
            case "packet-header" -> Scope.PACKET_HEADER;
            case "packet-context" -> Scope.PACKET_CONTEXT;
            case "event-record-header" -> Scope.EVENT_HEADER;
            case "event-record-common-context" -> Scope.STREAM_EVENT_CONTEXT;
            case "event-record-specific-context" -> Scope.EVENT_CONTEXT;
            case "event-record-payload" -> Scope.EVENT_FIELDS;
            default -> throw Drafts.unknown("origin", name);
        };
    }
}
