package dev.ringmark.analysis.events;

import dev.ringmark.decoder.EventCursor;
import dev.ringmark.decoder.EventDefinition;
import dev.ringmark.decoder.ValueType;
import java.text.MessageFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A logged message, formatted from the template and the arguments that an appender recorded.
 *
 * @param thrown the exception, as lines
 */
public record LogEntry(
        String logger,
        String message,
        @Nullable String mdc,
        @Nullable String thrown) {
    /** For outputs that show the message among the fields. */
    public static final EventDefinition.Field MESSAGE = new EventDefinition.Field("message", ValueType.Simple.TEXT, "");

    private static final String ANCHOR = "{}";

    /** Ends the marker's format if templates are {@link MessageFormat}'s. */
    private static final String NUMBERED = "(MessageFormat)";

    /** A template can repeat an argument a thousand times. */
    private static final int MAX_CHARS = 1 << 18;

    public static boolean isDefinedBy(EventDefinition definition) {
        return definition.name().startsWith("log:")
                && definition.spanPart() == null
                && FieldsByName.has(definition, "logger")
                && FieldsByName.has(definition, "template");
    }

    /** The cursor is at an event that {@link #isDefinedBy} accepts. */
    public static LogEntry read(EventCursor event) {
        FieldsByName fields = new FieldsByName(event);
        List<@Nullable Object> arguments = new ArrayList<>();
        for (EventDefinition.Field field : event.definition().fields()) {
            if (field.name().startsWith("arg")) {
                arguments.add(fields.get(field.name()));
            }
        }
        String template = String.valueOf(fields.text("template"));
        String message = event.definition().format().endsWith(NUMBERED)
                ? numbered(template, arguments)
                : formatSlf4j(template, arguments);
        return new LogEntry(
                Objects.requireNonNullElse(fields.text("logger"), ""),
                message.length() > MAX_CHARS ? message.substring(0, MAX_CHARS) + "…" : message,
                fields.text("mdc"),
                fields.text("thrown"));
    }

    /** Formats as SLF4J does: a backslash escapes a placeholder, and two backslashes stand for one. */
    static String formatSlf4j(String template, List<@Nullable Object> arguments) {
        StringBuilder message = new StringBuilder();
        int copied = 0;
        int used = 0;
        for (int at = template.indexOf(ANCHOR);
                at >= 0 && used < arguments.size();
                at = template.indexOf(ANCHOR, copied)) {
            boolean hasBackslash = template.startsWith("\\", at - 1);
            message.append(template, copied, hasBackslash ? at - 1 : at);
            boolean isLiteral = hasBackslash && !template.startsWith("\\", at - 2);
            message.append(isLiteral ? ANCHOR : arguments.get(used++));
            copied = at + ANCHOR.length();
        }
        return message.append(template, copied, template.length()).toString();
    }

    /** Formats as {@code java.util.logging} does, which also leaves an invalid template unchanged. */
    static String numbered(String template, List<@Nullable Object> arguments) {
        if (arguments.isEmpty() || !template.matches("(?s).*\\{\\d.*")) {
            return template;
        }
        try {
            return new MessageFormat(template, Locale.ROOT).format(arguments.toArray());
        } catch (RuntimeException wrongTemplate) {
            return template;
        }
    }
}
