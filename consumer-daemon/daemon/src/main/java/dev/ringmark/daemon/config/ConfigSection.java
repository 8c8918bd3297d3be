package dev.ringmark.daemon.config;

import dev.ringmark.filter.NearestNames;
import dev.ringmark.options.EventSelection;
import dev.ringmark.options.OptionKey;
import dev.ringmark.options.RecordingOptions;
import dev.ringmark.os.Platform;
import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.rundir.Drainer;
import dev.ringmark.rundir.Request;
import dev.ringmark.rundir.ServiceSelector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects one recording's keys. Each method throws {@link IllegalArgumentException} for what is wrong. */
final class ConfigSection {
    private static final String OUTPUT = "output";
    private static final String SERVICE = "service";
    private static final String LABEL = "label";

    private static final List<String> KEYS = Stream.of(
                    Stream.of(OUTPUT, SERVICE, LABEL),
                    Stream.of(OptionKey.values()).map(OptionKey::label),
                    LinkSettings.KEYS.stream())
            .flatMap(keys -> keys)
            .distinct()
            .toList();

    private static final Pattern VARIABLE = Pattern.compile("\\$[A-Za-z_{]");

    private final String name;
    private final int line;
    private final Path base;
    private final Map<String, Integer> lineOfKey = new HashMap<>();
    private final Map<String, String> linkValues = new LinkedHashMap<>();
    private RecordingOptions options = RecordingOptions.DEFAULTS;
    private @Nullable Path output;
    private List<String> services = List.of();
    private List<String> labels = List.of();

    /** Relative outputs are resolved against {@code base}. */
    ConfigSection(String name, int line, Path base) {
        this.name = name;
        this.line = line;
        this.base = base;
        var unused = request(base);
    }

    int line() {
        return line;
    }

    /** Takes the rest of a line after its {@code =}. */
    void set(String writtenKey, String rest, int keyLine) {
        String key = keyFor(writtenKey);
        Integer earlier = lineOfKey.putIfAbsent(key, keyLine);
        if (earlier != null) {
            throw new IllegalArgumentException(key + " is already set on line " + earlier + howToJoin(key));
        }
        try {
            // In a trigger, a semicolon is a separator and not a comment. A # right after the = leaves no value.
            String value = ConfigValues.withoutComment(ConfigText.trim(rest), key.equals("trigger") ? "#" : "#;");
            switch (key) {
                case OUTPUT -> output = pathOf(given(ConfigValues.plain(value)));
                case SERVICE ->
                    services = EventSelection.parse(List.of(listOf(value))).patterns();
                case LABEL -> labels = labelsOf(listOf(value));
                default -> {
                    OptionKey option = optionFor(key);
                    if (option != null) {
                        setOption(option, value);
                    } else {
                        setLink(key, given(ConfigValues.plain(value)));
                    }
                }
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
        }
    }

    /** Checks the keys against each other. */
    Request toRequest() {
        boolean sends = link() != null;
        if (output == null && !sends) {
            throw new IllegalArgumentException("[" + name + "] has no output; add a line like: output = traces");
        } else if (output != null && sends) {
            throw new IllegalArgumentException(
                    "[" + name + "] has both 'output' and 'to'; for both, make two recordings");
        }
        return request(output == null ? base : output);
    }

    @Nullable
    LinkSettings link() {
        Map<String, String> values = new LinkedHashMap<>(linkValues);
        if (values.containsKey(LinkSettings.TO)) {
            values.put(LinkSettings.COMPRESS, Boolean.toString(options.storage().compresses()));
        }
        return LinkSettings.parse(values, base);
    }

    private void setLink(String key, String value) {
        LinkSettings.check(key, value);
        linkValues.put(key, LinkSettings.PATH_KEYS.contains(key) ? pathOf(value).toString() : value);
    }

    private Request request(Path directory) {
        return Request.create(
                        name,
                        Drainer.DAEMON,
                        directory,
                        new ServiceSelector(false, List.of(), services, labels),
                        // Then it is what is sent that is compressed, and not the spool.
                        linkValues.containsKey(LinkSettings.TO) ? options.with(OptionKey.COMPRESS, null) : options)
                .markedFromConfig();
    }

    private void setOption(OptionKey key, String value) {
        String text;
        if (key == OptionKey.FILTER || key == OptionKey.TRIGGER) {
            text = ConfigValues.unquoted(value);
        } else {
            text = key.separator() == null ? ConfigValues.plain(value) : listOf(value);
        }
        options = options.with(key, given(text));
    }

    private Path pathOf(String text) {
        if (VARIABLE.matcher(text).find()) {
            throw new IllegalArgumentException("variables are not expanded in " + text + "; write the path out");
        }
        return base.resolve(Platform.path(text));
    }

    private static String listOf(String value) {
        return given(String.join(",", ConfigValues.items(value)));
    }

    private static String given(String value) {
        if (value.isBlank()) {
            throw new IllegalArgumentException("the value is missing; give one, or remove the line");
        }
        return value;
    }

    private static List<String> labelsOf(String list) {
        List<String> labels = new ArrayList<>();
        for (String label : list.split(",", -1)) {
            int equals = label.indexOf('=');
            if (equals <= 0) {
                throw new IllegalArgumentException("\"" + label + "\" is not key=pattern, as in zone=eu-*");
            }
            labels.add(
                    ConfigText.trim(label.substring(0, equals)) + "=" + ConfigText.trim(label.substring(equals + 1)));
        }
        return labels;
    }

    /** Takes {@code buffer_size}, {@code bufferSize}, {@code --buffer-size}, {@code RINGMARK_BUFFER_SIZE} and plurals. */
    private static String keyFor(String written) {
        String wanted = stem(written).replaceFirst("^ringmark", "");
        return KEYS.stream()
                .filter(key -> stem(key).equals(wanted))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown key \"" + written + "\"" + NearestNames.suggest(written, KEYS)));
    }

    private static String stem(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_.\\h]|s$", "");
    }

    private static @Nullable OptionKey optionFor(String key) {
        return Stream.of(OptionKey.values())
                .filter(option -> option.label().equals(key))
                .findFirst()
                .orElse(null);
    }

    private static String howToJoin(String key) {
        OptionKey option = optionFor(key);
        String separator = option != null ? option.separator() : key.equals(SERVICE) || key.equals(LABEL) ? "," : null;
        return separator == null ? "" : "; put all its items there, separated by '" + separator + "'";
    }
}
