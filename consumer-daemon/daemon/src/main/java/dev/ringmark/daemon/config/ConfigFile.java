package dev.ringmark.daemon.config;

import dev.ringmark.relay.send.LinkSettings;
import dev.ringmark.rundir.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The named recordings that a file asks for: a {@code [name]} line for each, and {@code key = value} lines under it. */
public record ConfigFile(Path path, List<Section> sections) {
    /** Each section costs a set of rings in every service that it selects. */
    private static final int MAX_SECTIONS = 1000;

    private static final int MAX_QUOTED_CHARS = 60;
    private static final Pattern KEYWORD = Pattern.compile("(?i)^recording\\h+");

    /**
     * One recording, with a new id, and the line of its heading. With a relay link, its output has yet to be replaced
     * by a spool.
     */
    public record Section(Request request, @Nullable LinkSettings link, int line) {}

    /** Changes nothing. It throws {@link ConfigException} for the first mistake. */
    public static ConfigFile read(Path file) throws IOException {
        // Not the real path: a mounted config file is a link into a directory that is replaced with it.
        Path base = file.toAbsolutePath().resolveSibling("");
        Map<String, ConfigSection> sections = new LinkedHashMap<>();
        ConfigSection current = null;
        List<String> lines = ConfigText.linesOf(file);
        for (int number = 1; number <= lines.size(); number++) {
            String line = ConfigText.trim(lines.get(number - 1));
            try {
                if (line.startsWith("[")) {
                    current = addSection(nameIn(line), number, base, sections);
                } else if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(";")) {
                    addKey(line, number, current);
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigException(file, number, String.valueOf(e.getMessage()));
            }
        }
        List<Section> checked = new ArrayList<>();
        for (ConfigSection section : sections.values()) {
            try {
                checked.add(new Section(section.toRequest(), section.link(), section.line()));
            } catch (IllegalArgumentException e) {
                throw new ConfigException(file, section.line(), String.valueOf(e.getMessage()));
            }
        }
        return new ConfigFile(file, checked);
    }

    private static String nameIn(String line) {
        int end = line.indexOf(']');
        if (end < 0
                || !ConfigValues.withoutComment(line.substring(end + 1), "#;").isEmpty()) {
            throw new IllegalArgumentException(quoted(line) + " is not a heading; write it like [web]");
        }
        return ConfigValues.plain(
                KEYWORD.matcher(ConfigText.trim(line.substring(1, end))).replaceFirst(""));
    }

    private static ConfigSection addSection(String name, int number, Path base, Map<String, ConfigSection> sections) {
        ConfigSection section = new ConfigSection(name, number, base);
        ConfigSection earlier = sections.putIfAbsent(name, section);
        if (earlier != null) {
            throw new IllegalArgumentException("[" + name + "] is already on line " + earlier.line());
        } else if (sections.size() > MAX_SECTIONS) {
            throw new IllegalArgumentException("a file has at most " + MAX_SECTIONS + " recordings");
        }
        return section;
    }

    private static void addKey(String line, int number, @Nullable ConfigSection section) {
        int separator = 0;
        while (separator < line.length() && "=:".indexOf(line.charAt(separator)) < 0) {
            separator++;
        }
        if (separator == 0 || separator == line.length() || separator > MAX_QUOTED_CHARS) {
            throw new IllegalArgumentException(quoted(line) + " is neither key = value, a [name] nor a # comment");
        } else if (section == null) {
            throw new IllegalArgumentException(
                    quoted(line) + " belongs to no recording; put its name above, like [web]");
        }
        section.set(ConfigText.trim(line.substring(0, separator)), line.substring(separator + 1), number);
    }

    private static String quoted(String line) {
        return '"' + (line.length() > MAX_QUOTED_CHARS ? line.substring(0, MAX_QUOTED_CHARS) + "..." : line) + '"';
    }
}
