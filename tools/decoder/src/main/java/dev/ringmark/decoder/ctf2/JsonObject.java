package dev.ringmark.decoder.ctf2;

import dev.ringmark.decoder.model.IntegerRange;
import dev.ringmark.decoder.model.MetadataException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An object of a fragment. A value is a string, a {@link BigInteger}, a list, another object or a {@link
 * Fragments.Literal}. Each getter throws {@link MetadataException} for a property that is missing or of another kind.
 */
record JsonObject(Map<String, Object> properties) {
    private static final int MAX_NAME_CHARS = 1024;

    boolean has(String name) {
        return properties.containsKey(name);
    }

    Object get(String name) {
        Object value = properties.get(name);
        if (value == null) {
            throw new MetadataException("the property \"" + name + "\" is missing");
        }
        return value;
    }

    String text(String name) {
        if (get(name) instanceof String text) {
            return text;
        }
        throw invalid(name, "a string");
    }

    String text(String name, String absent) {
        return has(name) ? text(name) : absent;
    }

    /** A string that names a field or a label. */
    static String checkName(String name) {
        if (name.length() > MAX_NAME_CHARS) {
            throw new MetadataException("a name is longer than the limit of " + MAX_NAME_CHARS + " characters");
        }
        return name;
    }

    /** Negative for 2^63 and more. */
    long unsigned(String name) {
        if (get(name) instanceof BigInteger number && number.signum() >= 0 && number.bitLength() <= Long.SIZE) {
            return number.longValue();
        }
        throw invalid(name, "an unsigned integer of up to 64 bits");
    }

    long unsigned(String name, long absent) {
        return has(name) ? unsigned(name) : absent;
    }

    long signed(String name, long absent) {
        if (!has(name)) {
            return absent;
        }
        if (get(name) instanceof BigInteger number && number.bitLength() < Long.SIZE) {
            return number.longValue();
        }
        throw invalid(name, "a signed integer of up to 64 bits");
    }

    /** Empty if it is missing. */
    JsonObject object(String name) {
        if (!has(name)) {
            return new JsonObject(Map.of());
        }
        if (get(name) instanceof JsonObject object) {
            return object;
        }
        throw invalid(name, "an object");
    }

    /** Empty if it is missing. */
    List<?> array(String name) {
        if (!has(name)) {
            return List.of();
        }
        if (get(name) instanceof List<?> items) {
            return items;
        }
        throw invalid(name, "an array");
    }

    List<JsonObject> objects(String name) {
        List<JsonObject> objects = new ArrayList<>();
        for (Object item : array(name)) {
            if (!(item instanceof JsonObject object)) {
                throw invalid(name, "an array of objects");
            }
            objects.add(object);
        }
        return objects;
    }

    /** At least one. */
    List<IntegerRange> ranges(String name) {
        List<IntegerRange> ranges = new ArrayList<>();
        for (Object item : array(name)) {
            if (!(item instanceof List<?> pair
                    && pair.size() == 2
                    && pair.get(0) instanceof BigInteger first
                    && pair.get(1) instanceof BigInteger last
                    && first.compareTo(last) <= 0)) {
                throw invalid(name, "an array of ranges such as [[1, 3]]");
            }
            ranges.add(new IntegerRange(first, last));
        }
        if (ranges.isEmpty()) {
            throw invalid(name, "an array of at least one range");
        }
        return ranges;
    }

    /**
     * Refuses any extension, and any property but these and the attributes. Either may change what the data means, so
     * ignoring it could give wrong values.
     */
    void allow(String... names) {
        List<String> allowed = List.of(names);
        for (String name : properties.keySet()) {
            if (name.equals("extensions")) {
                refuseExtensions(object(name));
            } else if (!name.equals("attributes") && !allowed.contains(name)) {
                throw Drafts.unknown("property", name);
            }
        }
    }

    static MetadataException invalid(String name, String expected) {
        return new MetadataException("\"" + name + "\" must be " + expected);
    }

    private static void refuseExtensions(JsonObject byNamespace) {
        for (String namespace : byNamespace.properties.keySet()) {
            Set<String> names = byNamespace.object(namespace).properties.keySet();
            if (!names.isEmpty()) {
                throw new MetadataException("it needs the extension \""
                        + names.iterator().next() + "\" of \"" + namespace + "\", which is not supported");
            }
        }
    }
}
