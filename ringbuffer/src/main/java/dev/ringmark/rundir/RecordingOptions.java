package dev.ringmark.rundir;

import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import dev.ringmark.format.RecordedType;
import dev.ringmark.ring.ByteSizes;
import dev.ringmark.ring.RingChoice;
import dev.ringmark.ring.RingPlan;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a recording asks of a service. Each option is text in one syntax, whether it comes from a command line, a
 * setting, the API or a request file.
 */
public final class RecordingOptions {
    public static final RecordingOptions DEFAULTS = new RecordingOptions(new EnumMap<>(Key.class));

    /** The one value of {@link Key#CONTEXT} that asks for something. */
    public static final String TRACE_ID_CONTEXT = "trace-id";

    /** An option. Its name in lower case is its key in a request, and after {@code RINGMARK_} its variable. */
    public enum Key {
        EVENTS,
        LEVEL,
        THRESHOLD,
        CONTEXT,
        BUFFERS,
        BUFFER_SIZE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final EnumMap<Key, String> given;
    private final EventSelection events;
    private final EventLevel level;
    private final Thresholds thresholds;
    private final boolean withTraceId;
    private final RingChoice buffers;
    private final long bufferBytes;

    private RecordingOptions(EnumMap<Key, String> given) {
        this.given = given;
        String text = given.get(Key.EVENTS);
        events = text == null ? EventSelection.ALL : EventSelection.parse(List.of(text));
        text = given.get(Key.LEVEL);
        level = text != null ? EventLevel.parse(text) : events.hasInclusion() ? EventLevel.DEBUG : EventLevel.INFO;
        text = given.get(Key.THRESHOLD);
        thresholds = text == null ? Thresholds.NONE : Thresholds.parse(text);
        text = given.get(Key.CONTEXT);
        withTraceId = text != null && asksForTraceId(text);
        text = given.get(Key.BUFFERS);
        buffers = text == null ? RingChoice.PER_CORE : RingChoice.parse(text);
        text = given.get(Key.BUFFER_SIZE);
        bufferBytes = text == null ? RingPlan.DEFAULT_BYTES : RingPlan.checkSize(ByteSizes.parse(text));
    }

    /** These options with one replaced, or unset by null. Throws {@link IllegalArgumentException} if it is wrong. */
    public RecordingOptions with(Key key, @Nullable String text) {
        EnumMap<Key, String> changed = new EnumMap<>(given);
        if (text == null) {
            changed.remove(key);
        } else {
            changed.put(key, text);
        }
        return new RecordingOptions(changed);
    }

    /** These options with one more item in a list. */
    public RecordingOptions adding(Key key, String text) {
        // Checked alone first, since a list would swallow an empty item.
        RecordingOptions alone = with(key, text);
        return given.containsKey(key) ? with(key, given.get(key) + "," + text) : alone;
    }

    public RecordingOptions withEvents(EventSelection selection) {
        return with(Key.EVENTS, selection.patterns().isEmpty() ? null : String.join(",", selection.patterns()));
    }

    public EventSelection events() {
        return events;
    }

    public RingChoice buffers() {
        return buffers;
    }

    public long bufferBytes() {
        return bufferBytes;
    }

    public boolean selects(EventType type) {
        return type.level().compareTo(level) >= 0 && events.selects(type.name());
    }

    /** How the recording stores a type whose definition has that threshold. */
    public RecordedType apply(EventType type, long ownThresholdNs) {
        return new RecordedType(type, withTraceId, thresholds.of(type.name(), ownThresholdNs));
    }

    static RecordingOptions from(Entry entry) throws IOException {
        EnumMap<Key, String> given = new EnumMap<>(Key.class);
        for (Key key : Key.values()) {
            if (!entry.all(key.label()).isEmpty()) {
                given.put(key, entry.text(key.label()));
            }
        }
        try {
            return new RecordingOptions(given);
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    Entry toEntry() {
        Entry entry = Entry.forFile();
        for (Map.Entry<Key, String> option : given.entrySet()) {
            entry.with(option.getKey().label(), option.getValue());
        }
        return entry;
    }

    private static boolean asksForTraceId(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
        if (!word.equals("traceid") && !word.equals("none")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a context; use " + TRACE_ID_CONTEXT + " or none");
        }
        return word.equals("traceid");
    }
}
