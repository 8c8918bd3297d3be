package dev.ringmark.format;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.Set;

/** Gives the fields of one event names that every CTF reader accepts and tells apart. */
public final class FieldNames {
    /** A leading underscore escapes every other keyword, but turns these names into keywords. */
    private static final Set<String> KEYWORDS_ONCE_PREFIXED = Set.of("Bool", "Complex", "Imaginary");

    /** Without leading underscores, since babeltrace2 takes {@code x} and {@code _x} for the same. */
    private final Set<String> taken = new HashSet<>();

    private int claims;

    /** Names the next field after {@code wish}, or after its position if that has no ASCII letter or digit. */
    public String claim(String wish) {
        claims++;
        String stem = identifier(wish);
        if (withoutLeadingUnderscores(stem).isEmpty()) {
            stem = "arg" + claims;
        } else if (KEYWORDS_ONCE_PREFIXED.contains(stem)) {
            stem += "_";
        }
        String name = stem;
        for (int repeat = 2; !taken.add(withoutLeadingUnderscores(name)); repeat++) {
            name = stem + "_" + repeat;
        }
        return name;
    }

    private static String identifier(String wish) {
        StringBuilder name = new StringBuilder();
        boolean gap = false;
        String letters = isAscii(wish) ? wish : Normalizer.normalize(wish.replace("ß", "ss"), Normalizer.Form.NFD);
        for (int i = 0; i < letters.length(); i++) {
            char c = letters.charAt(i);
            if (c == '_' || (c < 0x80 && Character.isLetterOrDigit(c))) {
                name.append(gap && !name.isEmpty() ? "_" : "").append(c);
                gap = false;
            } else if (Character.getType(c) != Character.NON_SPACING_MARK) {
                gap = true;
            }
        }
        return name.toString();
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    private static String withoutLeadingUnderscores(String name) {
        int start = 0;
        while (start < name.length() && name.charAt(start) == '_') {
            start++;
        }
        return name.substring(start);
    }
}
