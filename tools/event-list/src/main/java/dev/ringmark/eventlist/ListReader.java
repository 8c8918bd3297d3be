package dev.ringmark.eventlist;

import dev.ringmark.eventlist.ListedEvent.Aspect;
import dev.ringmark.format.EventLevel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;

/** Reads an event list, which is untrusted input: it may come from any jar. */
public final class ListReader {
    public static final int MAX_BYTES = 16 << 20;

    private final Properties entries = new Properties();

    private ListReader() {}

    /** Leaves the stream open. Throws with the cause in words if the list is damaged, too large or too new. */
    public static ClassList read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new IOException("the list is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        try {
            ListReader reader = new ListReader();
            reader.entries.load(new ByteArrayInputStream(bytes));
            return reader.classList();
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new IOException("the list is damaged: " + e.getMessage(), e);
        }
    }

    private ClassList classList() throws IOException {
        if (!required("version").equals(ListWriter.VERSION)) {
            throw new IOException("the list has version " + required("version") + " and this Ringmark reads version "
                    + ListWriter.VERSION + "; use a newer one");
        } else if (!entries.containsKey("end")) {
            throw new IllegalArgumentException("it is cut short");
        }
        Map<String, ClassList.Binding> variables = new HashMap<>();
        for (String key : each("variable", "field", key -> key)) {
            String alias = entries.getProperty(key + "alias");
            variables.put(required(key + "field"), alias != null ? new ClassList.Alias(alias) : defined(key));
        }
        return new ClassList(
                required("class"),
                required("source"),
                each("event", "name", key -> new ClassList.Definition(event(key), line(key))),
                each("dynamic", "line", this::line),
                variables,
                new HashSet<>(each("span", "name", key -> required(key + "name"))));
    }

    private ClassList.Defined defined(String key) {
        ResultType result = resultType(key);
        // A plug-in that predates results writes neither entry, so then the result is unknown.
        boolean isKnown = !result.equals(ResultType.NONE) || entries.containsKey(key + "no_result");
        return new ClassList.Defined(
                entries.getProperty(key + "name"), entries.getProperty(key + "format"), isKnown ? result : null);
    }

    private ListedEvent event(String key) {
        String kind = required(key + "kind");
        if (!kind.equals("marker") && !kind.equals("tracepoint")) {
            throw new IllegalArgumentException("\"" + kind + "\" is no kind of event");
        }
        String threshold = entries.getProperty(key + "threshold");
        Set<Aspect> unknown = EnumSet.allOf(Aspect.class);
        List<String> labels = List.of(optional(key + "unknown").split(",", -1));
        unknown.removeIf(aspect -> !labels.contains(aspect.label()));
        return new ListedEvent(
                required(key + "name"),
                kind.equals("marker") ? required(key + "format") : "",
                kind.equals("marker") ? "" : required(key + "record"),
                each(key + "field", "name", this::field),
                resultType(key),
                each(key + "result_field", "name", this::field),
                each(
                        key + "probes_only",
                        "name",
                        at -> new ListedEvent.Component(required(at + "name"), required(at + "type"))),
                EventLevel.parse(required(key + "level")),
                optional(key + "description"),
                threshold == null ? null : Duration.parse(threshold),
                unknown);
    }

    private ListedField field(String key) {
        return new ListedField(required(key + "name"), required(key + "type"), optional(key + "unit"));
    }

    private ResultType resultType(String key) {
        return new ResultType(optional(key + "result_format"), optional(key + "result_record"));
    }

    private <T> List<T> each(String key, String firstMember, Function<String, T> read) {
        List<T> items = new ArrayList<>();
        while (entries.containsKey(key + "." + items.size() + "." + firstMember)) {
            items.add(read.apply(key + "." + items.size() + "."));
        }
        return items;
    }

    private int line(String key) {
        return Integer.parseInt(required(key + "line"));
    }

    private String optional(String key) {
        return entries.getProperty(key, "");
    }

    private String required(String key) {
        String value = entries.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException("it has no " + key);
        }
        return value;
    }
}
