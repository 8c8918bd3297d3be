package dev.ringmark.decoder.ctf2;

import dev.ringmark.decoder.model.FieldRole;
import dev.ringmark.decoder.model.IntegerRange;
import dev.ringmark.decoder.model.MetadataBudget;
import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Type;
import dev.ringmark.decoder.model.Type.Endianness;
import dev.ringmark.decoder.model.Type.Packing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Parses the field classes that are stored as one number. */
final class NumberClasses {
    private static final int MAX_LABELS = 65_536;
    private static final int MAX_ALIGNMENT = 1 << 30;

    private NumberClasses() {}

    static Type.Int bitArray(JsonObject json) {
        json.allow("type", "length", "byte-order", "bit-order", "alignment");
        return fixed(json, false, 16, Set.of());
    }

    static Type bool(JsonObject json) {
        return new Type.Bool(bitArray(json));
    }

    static Type bitMap(JsonObject json, MetadataBudget budget) {
        json.allow("type", "length", "byte-order", "bit-order", "alignment", "flags");
        Type.Int container = fixed(json, false, 16, Set.of());
        JsonObject declared = json.object("flags");
        List<Type.Flag> flags = new ArrayList<>();
        for (String name : declared.properties().keySet()) {
            long mask = 0;
            for (IntegerRange bits : declared.ranges(name)) {
                if (bits.first().signum() < 0 || bits.last().compareTo(BigInteger.valueOf(container.bits())) >= 0) {
                    throw new MetadataException(
                            "the flag \"" + name + "\" names a bit that its " + container.bits() + " bits lack");
                }
                mask |= (-1L << bits.first().intValue())
                        & (-1L >>> (Long.SIZE - 1 - bits.last().intValue()));
            }
            flags.add(new Type.Flag(JsonObject.checkName(name), mask));
        }
        if (flags.isEmpty()) {
            throw JsonObject.invalid("flags", "an object with at least one flag");
        }
        countLabels(flags.size(), budget);
        return new Type.BitMap(container, flags);
    }

    static Type real(JsonObject json) {
        long length = json.unsigned("length");
        if (length != Short.SIZE && length != Float.SIZE && length != Double.SIZE) {
            throw new MetadataException("a floating-point number has " + Long.toUnsignedString(length)
                    + " bits; only 16, 32 and 64 are supported");
        }
        Type.Int stored = bitArray(json);
        return new Type.Real(stored.bits(), stored.alignment(), stored.order(), stored.packing());
    }

    static Type fixedInteger(JsonObject json, boolean signed, MetadataBudget budget) {
        json.allow(
                "type",
                "length",
                "byte-order",
                "bit-order",
                "alignment",
                "preferred-display-base",
                "mappings",
                "roles");
        return withLabels(fixed(json, signed, base(json), integerRoles(json, signed)), json, budget);
    }

    static Type variableInteger(JsonObject json, boolean signed, MetadataBudget budget) {
        json.allow("type", "preferred-display-base", "mappings", "roles");
        Type.Int integer = new Type.Int(
                Long.SIZE,
                Byte.SIZE,
                signed,
                Endianness.LITTLE,
                base(json),
                false,
                null,
                Packing.LEB128,
                integerRoles(json, signed));
        return withLabels(integer, json, budget);
    }

    static int alignment(JsonObject json, String name) {
        long bits = json.unsigned(name, 1);
        if (Long.bitCount(bits) != 1 || bits < 0 || bits > MAX_ALIGNMENT) {
            throw JsonObject.invalid(name, "a power of two, up to " + MAX_ALIGNMENT);
        }
        return (int) bits;
    }

    static Set<FieldRole> roles(JsonObject json) {
        if (!json.has("roles")) {
            return Set.of();
        }
        Set<FieldRole> roles = EnumSet.noneOf(FieldRole.class);
        for (Object label : json.array("roles")) {
            roles.add(role(label));
        }
        return roles;
    }

    private static FieldRole role(Object label) {
        for (FieldRole role : FieldRole.values()) {
            if (role.label.equals(label)) {
                return role;
            }
        }
        throw label instanceof String word
                ? Drafts.unknown("role", word)
                : JsonObject.invalid("roles", "an array of strings");
    }

    private static Set<FieldRole> integerRoles(JsonObject json, boolean signed) {
        Set<FieldRole> roles = roles(json);
        for (FieldRole role : roles) {
            if (signed || role == FieldRole.UUID) {
                throw new MetadataException(
                        (signed ? "a signed" : "an") + " integer cannot have the role " + role.label);
            }
        }
        return roles;
    }

    private static Type.Int fixed(JsonObject json, boolean signed, int base, Set<FieldRole> roles) {
        long length = json.unsigned("length");
        if (length < 1 || length > Long.SIZE) {
            throw new MetadataException(
                    "a number has " + Long.toUnsignedString(length) + " bits; only 1 to 64 are supported");
        }
        Endianness order = switch (json.text("byte-order")) {
            case "little-endian" -> Endianness.LITTLE;
            case "big-endian" -> Endianness.BIG;
            default -> throw JsonObject.invalid("byte-order", "little-endian or big-endian");
        };
        String usual = order == Endianness.LITTLE ? "first-to-last" : "last-to-first";
        String bitOrder = json.text("bit-order", usual);
        if (!bitOrder.equals("first-to-last") && !bitOrder.equals("last-to-first")) {
            throw JsonObject.invalid("bit-order", "first-to-last or last-to-first");
        }
        Packing packing = bitOrder.equals(usual) ? Packing.USUAL : Packing.REVERSED;
        return new Type.Int(
                (int) length, alignment(json, "alignment"), signed, order, base, false, null, packing, roles);
    }

    private static int base(JsonObject json) {
        long base = json.unsigned("preferred-display-base", 10);
        if (base != 2 && base != 8 && base != 10 && base != 16) {
            throw JsonObject.invalid("preferred-display-base", "2, 8, 10 or 16");
        }
        return (int) base;
    }

    private static Type withLabels(Type.Int integer, JsonObject json, MetadataBudget budget) {
        JsonObject mappings = json.object("mappings");
        List<Type.Label> labels = new ArrayList<>();
        for (String name : mappings.properties().keySet()) {
            labels.addAll(IntegerRange.labels(JsonObject.checkName(name), mappings.ranges(name), integer.signed()));
        }
        countLabels(labels.size(), budget);
        return labels.isEmpty() ? integer : new Type.Enumeration(integer, labels);
    }

    private static void countLabels(int count, MetadataBudget budget) {
        if (count > MAX_LABELS) {
            throw new MetadataException("a field has more labels than the limit of " + MAX_LABELS);
        }
        budget.declare(count);
    }
}
