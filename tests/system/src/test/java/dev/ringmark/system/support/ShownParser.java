package dev.ringmark.system.support;

import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the fields at the end of a line of babeltrace2's text. */
final class ShownParser {
    static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";

    private static final Pattern NAME = Pattern.compile(",? (\\w+) = ");
    private static final Pattern INDEX = Pattern.compile(",? \\[\\d+] = ");
    private static final Pattern TEXT = Pattern.compile(QUOTED);
    private static final Pattern WORD = Pattern.compile("\\( \"(\\w+)\" : container = \\d \\)|([^, ]+)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|(.))");
    private static final String ESCAPE_LETTERS = "abefnrtv";
    private static final String ESCAPED_CONTROLS = "\007\b\033\f\n\r\t\013";

    private final String line;
    private final Matcher matcher;
    private int at;

    ShownParser(String line, int start) {
        this.line = line;
        matcher = NAME.matcher(line);
        at = start;
    }

    List<Shown.Field> lastStructure() {
        Shown.Structure structure = structure();
        if (at < line.length()) {
            fail("babeltrace2 printed more after an event's fields: %s", line);
        }
        return structure.fields();
    }

    static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            if (escape.group(1) != null) {
                return Character.toString(Integer.parseInt(escape.group(1), 16));
            }
            int letter = ESCAPE_LETTERS.indexOf(escape.group(2));
            return letter < 0
                    ? Matcher.quoteReplacement(escape.group(2))
                    : ESCAPED_CONTROLS.substring(letter, letter + 1);
        });
    }

    private Shown.Structure structure() {
        expect("{");
        List<Shown.Field> fields = new ArrayList<>();
        while (take(NAME)) {
            String name = matcher.group(1);
            Shown value;
            if (take(TEXT)) {
                value = new Shown.Text(unescape(matcher.group(1)), Integer.parseInt(removeLastWord(fields)));
            } else if (take("{ ")) {
                value = new Shown.Variant(removeLastWord(fields), value());
                expect(" }");
            } else {
                value = value();
            }
            fields.add(new Shown.Field(name, value));
        }
        expect(" }");
        return new Shown.Structure(fields);
    }

    private Shown value() {
        if (line.startsWith("{", at)) {
            return structure();
        }
        if (take("[")) {
            List<Shown> items = new ArrayList<>();
            while (take(INDEX)) {
                items.add(value());
            }
            expect(" ]");
            return new Shown.Items(items);
        }
        if (!take(WORD)) {
            fail("babeltrace2 printed no value at column %d: %s", at, line);
        }
        return new Shown.Word(matcher.group(matcher.group(1) != null ? 1 : 2));
    }

    /** The field before text is its length, and that before a variant its tag. */
    private static String removeLastWord(List<Shown.Field> fields) {
        return ((Shown.Word) fields.remove(fields.size() - 1).value()).word();
    }

    private boolean take(Pattern pattern) {
        boolean found = matcher.usePattern(pattern).region(at, line.length()).lookingAt();
        at = found ? matcher.end() : at;
        return found;
    }

    private boolean take(String text) {
        boolean found = line.startsWith(text, at);
        at += found ? text.length() : 0;
        return found;
    }

    private void expect(String text) {
        if (!take(text)) {
            fail("babeltrace2 printed no \"%s\" at column %d: %s", text, at, line);
        }
    }
}
