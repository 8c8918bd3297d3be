package dev.ringmark.options;

import dev.ringmark.format.Durations;
import dev.ringmark.format.EventLevel;
import dev.ringmark.format.EventType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The immutable options of a recording. Each is text in one syntax, whether it comes from a command line, a setting,
 * the API or a file. The methods that derive new options throw {@link IllegalArgumentException} for a wrong value.
 */
public final class RecordingOptions {
    public static final RecordingOptions DEFAULTS = new RecordingOptions(new EnumMap<>(OptionKey.class), List.of());

    public static final String ENABLE = "+";
    static final String DISABLE = "-";

    private static final String SWITCH = "switch";
    private static final int MAX_SWITCHES = 1000;

    private final EnumMap<OptionKey, String> given;

    /** Patterns enabled ({@code +}) or disabled ({@code -}) since the start. The last match wins. */
    private final List<String> switches;

    private final EventOptions events;
    private final StorageOptions storage;
    private final AgentOptions agent;
    private final @Nullable KernelSource kernel;

    private RecordingOptions(EnumMap<OptionKey, String> given, List<String> switches) {
        this.given = given;
        this.switches = switches;
        events = EventOptions.parse(given);
        storage = StorageOptions.parse(given);
        agent = AgentOptions.parse(given);
        kernel = KernelSource.parse(given.get(OptionKey.KERNEL));
    }

    /** These options with one replaced, or unset by null. */
    public RecordingOptions with(OptionKey key, @Nullable String text) {
        EnumMap<OptionKey, String> changed = new EnumMap<>(given);
        if (text == null) {
            changed.remove(key);
        } else {
            changed.put(key, text);
        }
        return new RecordingOptions(changed, switches);
    }

    /** These options with more items in one that is a list; any other is replaced. */
    public RecordingOptions adding(OptionKey key, String text) {
        // Validated alone first, since a list would hide an empty item and shift an error's position.
        RecordingOptions alone = with(key, text);
        return given.containsKey(key) && key.separator() != null
                ? with(key, given.get(key) + key.separator() + text)
                : alone;
    }

    public RecordingOptions withEvents(EventSelection selection) {
        return with(OptionKey.EVENTS, selection.patterns().isEmpty() ? null : String.join(",", selection.patterns()));
    }

    /** These options with the matching events enabled or disabled, overriding any earlier pattern. */
    public RecordingOptions switching(EventSelection selection, boolean enabled) {
        List<String> changed = new ArrayList<>(switches);
        for (String written : selection.patterns()) {
            boolean inverted = written.startsWith("!");
            String pattern = written.substring(inverted ? 1 : 0);
            changed.removeAll(List.of(ENABLE + pattern, DISABLE + pattern));
            changed.add((enabled != inverted ? ENABLE : DISABLE) + pattern);
        }
        if (changed.size() > MAX_SWITCHES) {
            throw new IllegalArgumentException(
                    "a recording takes at most " + MAX_SWITCHES + " patterns after its start");
        }
        return new RecordingOptions(given, List.copyOf(changed));
    }

    public RecordingOptions withSwitchesOf(RecordingOptions other) {
        return new RecordingOptions(given, other.switches);
    }

    /** Checks the options against each other, once all are set, and returns them. */
    public RecordingOptions checked() {
        boolean overwrite = storage.whenFull().overwrite();
        if (!overwrite && !events.triggers().isEmpty()) {
            throw new IllegalArgumentException("a trigger takes snapshots, which need when-full to be overwrite");
        } else if (overwrite
                && (given.containsKey(OptionKey.ROTATE_SIZE) || given.containsKey(OptionKey.ROTATE_EVERY))) {
            throw new IllegalArgumentException("with when-full overwrite there are snapshots, and no chunks to rotate");
        } else if (storage.rotateBytes() != StorageOptions.NEVER && storage.rotateBytes() > storage.maxBytes() / 2) {
            throw new IllegalArgumentException(
                    "rotate-size must be at most half of max-size, since only finished" + " chunks can be deleted");
        }
        agent.check();
        return this;
    }

    /** The options that were set, as they were written. */
    public Map<OptionKey, String> given() {
        return Collections.unmodifiableMap(given);
    }

    /** Each is {@code +} or {@code -} and a pattern. */
    public List<String> switches() {
        return switches;
    }

    public EventOptions events() {
        return events;
    }

    public StorageOptions storage() {
        return storage;
    }

    public AgentOptions agent() {
        return agent;
    }

    /** Null if the recording has none of the kernel's events. */
    public @Nullable KernelSource kernel() {
        return kernel;
    }

    /** An event of level debug has to be asked for: by a pattern, or by that level. */
    public boolean selects(EventType type) {
        boolean selected = events.names().selects(type.name());
        boolean askedFor = events.names().hasInclusion();
        for (String change : switches) {
            if (EventSelection.matches(change.substring(1), type.name())) {
                selected = change.startsWith(ENABLE);
                askedFor = true;
            }
        }
        EventLevel least = events.level() != null ? events.level() : askedFor ? EventLevel.DEBUG : EventLevel.INFO;
        return selected && type.level().compareTo(least) >= 0;
    }

    /** Like {@link #selects}, for an event that the agent defined for this recording: kept unless excluded by name. */
    public boolean keeps(EventType type) {
        boolean kept = !events.names().excludes(type.name());
        for (String change : switches) {
            if (EventSelection.matches(change.substring(1), type.name())) {
                kept = change.startsWith(ENABLE);
            }
        }
        return kept;
    }

    /** Undoes {@link #store}, given the stored values of each key. */
    public static RecordingOptions fromStored(Function<String, List<String>> values) throws IOException {
        EnumMap<OptionKey, String> given = new EnumMap<>(OptionKey.class);
        for (OptionKey key : OptionKey.values()) {
            for (String text : values.apply(key.label())) {
                given.put(key, text.contains("M") && !parses(key, text) ? Durations.withPlainMinutes(text) : text);
            }
        }
        List<String> switches = values.apply(SWITCH);
        try {
            if (switches.contains("")) {
                throw new IllegalArgumentException("a switch is empty");
            }
            return new RecordingOptions(given, switches);
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static boolean parses(OptionKey key, String text) {
        try {
            var unused = DEFAULTS.with(key, text);
            return true;
        } catch (IllegalArgumentException wrong) {
            return false;
        }
    }

    /** Gives each key with its value. A key may repeat. */
    public void store(BiConsumer<String, String> out) {
        for (Map.Entry<OptionKey, String> option : given.entrySet()) {
            out.accept(option.getKey().label(), option.getValue());
        }
        for (String change : switches) {
            out.accept(SWITCH, change);
        }
    }
}
