package dev.ringmark.rundir;

import dev.ringmark.os.Platform;
import dev.ringmark.os.PrivateFiles;
import dev.ringmark.ring.RingFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The text form of every control file: {@code key=value} lines, then an empty one. A key may repeat. */
public final class KeyValues {
    public static final String RELEASE = "release";
    public static final int MAX_FILE_BYTES = 1 << 20;

    private static final String LAYOUT = "layout";

    /** The prefix of keys that a later release may add, and an earlier one ignores. */
    private static final String OPTIONAL_PREFIX = "x-";

    private final Map<String, List<String>> values = new LinkedHashMap<>();

    /** Starts an entry that is a whole file, and so states its layout version. */
    public static KeyValues forFile() {
        return new KeyValues().with(LAYOUT, RingFile.LAYOUT_VERSION).with(RELEASE, Platform.release());
    }

    public static KeyValues read(Path file) throws IOException {
        List<KeyValues> entries = parseAll(PrivateFiles.readText(file, MAX_FILE_BYTES));
        if (entries.size() != 1) {
            throw new IOException(file + " is not a control file of Ringmark's");
        }
        RingFile.checkLayout(entries.get(0).number(LAYOUT));
        return entries.get(0);
    }

    public static List<KeyValues> parseAll(String text) throws IOException {
        List<KeyValues> entries = new ArrayList<>();
        KeyValues entry = new KeyValues();
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start);
            int equals = text.indexOf('=', start);
            if (end == start) {
                entries.add(entry);
                entry = new KeyValues();
            } else if (equals < 0 || equals > end) {
                throw new IOException("a control file has a line that is not key=value");
            } else {
                entry.with(text.substring(start, equals), unescape(text.substring(equals + 1, end)));
            }
            start = end + 1;
        }
        return entries;
    }

    public KeyValues with(String key, Object value) {
        List<String> repeats = values.getOrDefault(key, new ArrayList<>());
        repeats.add(value.toString());
        values.put(key, repeats);
        return this;
    }

    public KeyValues withAll(String key, List<String> repeats) {
        for (String value : repeats) {
            with(key, value);
        }
        return this;
    }

    /** Like {@link #all}, but also removes the key, so that {@link #checkAllTaken} finds only unknown ones. */
    public List<String> take(String key) {
        List<String> found = all(key);
        values.remove(key);
        return found;
    }

    public String takeOne(String key) throws IOException {
        String found = text(key);
        values.remove(key);
        return found;
    }

    public void checkAllTaken() throws IOException {
        for (String key : values.keySet()) {
            if (!key.equals(LAYOUT) && !key.startsWith(OPTIONAL_PREFIX)) {
                throw new IOException("it does not know \"" + key + "\"");
            }
        }
    }

    public List<String> all(String key) {
        return values.getOrDefault(key, List.of());
    }

    public String text(String key) throws IOException {
        List<String> found = all(key);
        if (found.size() != 1) {
            throw new IOException("a control file has " + found.size() + " values for \"" + key + "\"");
        }
        return found.get(0);
    }

    public long number(String key) throws IOException {
        try {
            return Long.parseLong(text(key));
        } catch (NumberFormatException e) {
            throw new IOException("a control file's \"" + key + "\" is not a number", e);
        }
    }

    public String toText() {
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, List<String>> key : values.entrySet()) {
            for (String value : key.getValue()) {
                text.append(key.getKey() + "=" + value.replace("\\", "\\\\").replace("\n", "\\n") + "\n");
            }
        }
        return text.append('\n').toString();
    }

    private static String unescape(String value) {
        StringBuilder text = new StringBuilder(value.length());
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '\\' && i + 1 < value.length()) {
                char escaped = value.charAt(++i);
                c = escaped == 'n' ? '\n' : escaped;
            }
            text.append(c);
        }
        return text.toString();
    }
}
