package dev.ringmark.decoder.tsdl;

import dev.ringmark.decoder.model.MetadataException;
import dev.ringmark.decoder.model.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The assignments between one pair of braces. As CTF asks, a value or scope that nobody looks up is ignored. */
final class Block {
    private final String keyword;
    private final int line;
    private final Map<String, Token> values = new HashMap<>();
    private final Map<String, Type> scopes = new HashMap<>();
    private final Set<String> repeated = new HashSet<>();

    Block(String keyword, int line) {
        this.keyword = keyword;
        this.line = line;
    }

    void put(String key, Token value) {
        if (values.put(key, value) != null) {
            repeated.add(key);
        }
    }

    void putScope(String key, Type type) {
        if (scopes.put(key, type) != null) {
            repeated.add(key);
        }
    }

    Type.Struct scope(String key) {
        refuseRepeated(key);
        if (!(scopes.getOrDefault(key, Type.Struct.EMPTY) instanceof Type.Struct struct)) {
            throw mistake("has a " + key + " that is not a struct");
        }
        return struct;
    }

    int size() {
        return values.size() + scopes.size();
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    boolean isNumber(String key) {
        return has(key) && required(key).kind() == Token.Kind.NUMBER;
    }

    String text(String key) {
        return required(key).text();
    }

    String text(String key, String fallback) {
        return has(key) ? text(key) : fallback;
    }

    /** Has the last value of a key that is repeated. */
    Map<String, String> texts() {
        Map<String, String> texts = new HashMap<>();
        for (Map.Entry<String, Token> value : values.entrySet()) {
            texts.put(value.getKey(), value.getValue().text());
        }
        return texts;
    }

    long number(String key) {
        Token value = required(key);
        if (value.kind() != Token.Kind.NUMBER) {
            throw invalid(key, "a number");
        }
        return value.number();
    }

    long number(String key, long fallback) {
        return has(key) ? number(key) : fallback;
    }

    boolean flag(String key) {
        if (isNumber(key)) {
            return number(key) != 0;
        }
        return switch (text(key, "false")) {
            case "true", "TRUE", "1" -> true;
            case "false", "FALSE", "0" -> false;
            default -> throw invalid(key, "true or false");
        };
    }

    Type.Endianness byteOrder() {
        return switch (text("byte_order", "native")) {
            case "native" -> Type.Endianness.NATIVE;
            case "le" -> Type.Endianness.LITTLE;
            case "be", "network" -> Type.Endianness.BIG;
            default -> throw invalid("byte_order", "le, be, network or native");
        };
    }

    MetadataException invalid(String key, String allowed) {
        Token value = required(key);
        return new MetadataException(value.line(), key + " must be " + allowed + ", not " + value.describe());
    }

    MetadataException mistake(String predicate) {
        return new MetadataException(line, "the " + keyword + " block " + predicate);
    }

    private void refuseRepeated(String key) {
        if (repeated.contains(key)) {
            throw mistake("sets " + key + " twice");
        }
    }

    private Token required(String key) {
        refuseRepeated(key);
        Token value = values.get(key);
        if (value == null) {
            throw mistake("has no " + key);
        }
        return value;
    }
}
